"""A docs generator's fixes, for a terminal."""

from collections.abc import Mapping

from proofboard.cli.render.scores import stake_text
from proofboard.cli.render.terminal import say
from proofboard.reports.actions.generators import Recipe
from proofboard.reports.scores.scorecard import Scorecard


def fixed_checks(card: Scorecard, recipes: Mapping[str, list[Recipe]]) -> list[tuple[Recipe, str]]:
    """Each recipe once, with the problems that it fixes. Those that would gain most come first."""
    found: list[Recipe] = []
    for result in sorted(card.problems, key=lambda result: -sum(card.stake(result.id).values())):
        found += [recipe for recipe in recipes.get(result.id, ()) if recipe not in found]

    def names(recipe: Recipe) -> str:
        fixed = (result for result in card.problems if recipe in recipes.get(result.id, ()))
        return ", ".join(f"{result.id} ({stake_text(card, result) or 'no score'})" for result in fixed)

    return [(recipe, names(recipe)) for recipe in found]


def print_recipe(recipe: Recipe, indent: str) -> None:
    """Print a recipe's commands and edits."""
    say(f"{indent}{recipe.summary}")
    if recipe.install:
        say(f"{indent}Run: {recipe.install}")
    for edit in recipe.edits:
        say(f"{indent}{edit.instruction}")
        for line in edit.text.splitlines():
            say(f"{indent}    {line}")
    if recipe.then:
        say(f"{indent}Then run: {recipe.then}")
    say(f"{indent}See {recipe.source}")
