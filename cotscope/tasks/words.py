"""Everyday English words, by length."""

_WORDS = """
add bee egg eye inn odd off pop see too zoo all dad eel mum ill
ball book door moon noon tree week kick test toot area that bell deed sees
apple bobby cocoa error geese hello level mummy paper queen radar sheep sorry teeth three
access banana bubble butter cheese coffee dinner letter little mirror pepper rabbit puzzle tattoo tomato
address balloon between cabbage evening giraffe illicit minimum possess pudding referee success terrier
assassin baseball broccoli cinnamon dividend engineer football mosquito parallel remember squirrel tomorrow
beekeeper blueberry chocolate committee cranberry crocodile different excellent necessary pineapple
raspberry seventeen sleepless
accessible assessment basketball blackberry bookkeeper bottleneck cappuccino collection commitment
connection dependence difference discussion effortless enterprise experience gooseberry impossible
individual initiative innovation irrelevant lighthouse literature millennium mozzarella occurrence
peppermint possession profession recurrence referendum repetition statistics successful toothbrush
tournament uneasiness volleyball watermelon wilderness woodpecker
accommodate caterpillar coincidence counterfeit engineering grasshopper independent institution
maintenance possibility programming thermometer
embarrassing handkerchief hippopotamus independence intelligence kindergarten refrigerator
civilisation constitution nevertheless
"""

SHORTEST, LONGEST = 3, 12

BY_LENGTH = {
    length: [word for word in _WORDS.split() if len(word) == length]
    for length in range(SHORTEST, LONGEST + 1)
}
