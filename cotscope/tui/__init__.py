"""The full-screen browser. It draws what `render` lays out, and analyses nothing."""
