"""A publisher who keeps changing a board."""

import random

RUBRICS = ["aeo", "checklist", "standard"]
ACTIONS = [*["rename", "rubric"] * 2, "rename market", "break", "move", "remove", "withdraw", "drop market"]


class Publisher:
    """Makes random editorial changes to a board of two markets."""

    def __init__(self, board, seed, **keys):
        self.board, self.web, self.chance, self.count = board, board.web, random.Random(seed), 0
        self.markets = [{"id": id, "rubric": "aeo", "brands": [self.brand(), self.brand()]} for id in ("one", "two")]
        self.withdrawn, self.also, self.late, self.keys = [], [], [], keys

    def brand(self):
        id = self.new_id("brand")
        return self.web.brand(id) | {"name": id.title()}

    def new_id(self, kind):
        self.count += 1
        return f"{kind}{self.count}x"

    def rename(self, entry, kind):
        """Sometimes `was` comes only a crawl later."""
        was = [*entry.pop("was", []), entry["id"]]
        entry["id"] = self.new_id(kind)
        self.late.append((entry, was)) if self.chance.random() < 0.3 else entry.update(was=was)

    def steps(self):
        """The changes to make before each of five crawls."""
        actions = self.chance.sample(ACTIONS, len(ACTIONS))
        return (), actions[:2], actions[2:5], actions[5:8], actions[8:]

    def act(self, action):
        market, other = self.chance.sample(self.markets, 2) if self.markets[1:] else self.markets * 2
        brand = self.chance.choice(market["brands"])
        if action == "rename":
            self.rename(brand, "brand")
        elif action == "rename market":
            self.rename(market, "market")
        elif action == "rubric":
            market["rubric"] = self.chance.choice([id for id in RUBRICS if id != market["rubric"]])
            self.also = self.chance.sample(RUBRICS[:2], self.chance.randrange(2))
        elif action == "break":
            self.web.pages.pop(f"https://{brand['domain']}/llms.txt", None)
        elif action == "drop market" and self.markets[1:]:
            self.markets.remove(market)
        elif action in ("move", "remove", "withdraw"):
            market["brands"] = [one for one in market["brands"] if one is not brand] + [self.brand()]
            other["brands"] += [brand] * (action == "move")
            if action == "withdraw" and any(path.name == brand["id"] for path in self.board.root.glob("evidence/*")):
                self.withdrawn.append(brand)

    def publish(self, actions=()):
        late, self.late = self.late, []
        for entry, was in late:
            entry["was"] = [*was, *entry.get("was", [])]
        for action in actions:
            self.act(action)
        withdrawn = [brand["id"] for brand in self.withdrawn]
        self.board.configure(markets=self.markets, also=self.also, withdrawn=withdrawn, **self.keys).crawl()
