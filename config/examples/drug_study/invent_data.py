"""Write Med-PC files of eight invented rats to data/. On days 4 to 6, a drug makes them late."""

from pathlib import Path

import numpy as np

random = np.random.default_rng(1)
Path("data").mkdir(exist_ok=True)
for rat in range(1, 9):
    usual, lateness = random.normal(30, 2), random.normal(1.2, 0.06)
    for day in range(1, 7):
        tokens, tick = [], 0  # a tick is 0.1 s
        for trial in range(40):
            is_probe = trial % 2
            middle = usual * (lateness if day > 3 else 1) * random.normal(1, 0.15)
            presses = np.cumsum(random.exponential(0.7, 200))
            in_run = abs(presses / middle - 1) < 0.4
            presses = presses[(presses < 90) & (in_run | (random.random(200) < 0.05))]
            end = 90 if is_probe else min(presses[presses >= 30], default=90)
            tokens.append(f"{tick}.{530 if is_probe else 500}")
            tokens += [f"{tick + round(10 * time)}.100" for time in presses[presses <= end]]
            tokens.append(f"{tick + round(10 * end)}.300")
            tick += round(10 * end) + 200
        rows = [f"{n:6}: " + " ".join(tokens[n : n + 5]) for n in range(0, len(tokens), 5)]
        header = [f"Start Date: 03/{12 + day}/24", f"Subject: R{rat}", "Start Time: 9:00:00", "C:"]
        Path(f"data/R{rat}_{day}.txt").write_text("\n".join([*header, *rows, ""]))
