"""Time `cotscope --help` beside `import openai`."""

import sys
from statistics import median

from measure import measure

ROUNDS = 15
COMMANDS = {
    "import openai": ["-c", "import openai"],
    "cotscope --help": ["-m", "cotscope", "--help"],
    "cotscope trace --help": ["-m", "cotscope", "trace", "--help"],
}


def main() -> None:
    _warm_up, *rounds = (
        {name: measure([sys.executable, *arguments]) for name, arguments in COMMANDS.items()}
        for _ in range(ROUNDS + 1)
    )
    print(f"{f'median of {ROUNDS}':24}{'CPU s':>8}{'ratio':>8}{'wall s':>8}")
    floor = median(costs["import openai"].cpu_seconds for costs in rounds)
    for name in COMMANDS:
        cpu = median(costs[name].cpu_seconds for costs in rounds)
        print(f"{name:24}{cpu:8.3f}{cpu / floor:8.2f}{median(costs[name].seconds for costs in rounds):8.3f}")


if __name__ == "__main__":
    main()
