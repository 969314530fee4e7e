"""The genetic algorithm that picks a network's start weights, with the paper's settings."""

import numpy as np
import pygad

from detection.methods.perceptron import Floats, Perceptron

POPULATION = 40
CROSSOVER = 0.1
MUTATION = 0.0001


def evolved(
    network: Perceptron, inputs: Floats, targets: Floats, rng: np.random.Generator, *, generations: int, within: float
) -> Perceptron:
    """The fittest network of this shape. Weights lie within `within` of zero, and biases within half of that."""
    bounds = np.where(network.is_bias, within / 2, within)

    def fitness(_search: pygad.GA, genes: Floats, _index: int) -> float:
        return 1 / (1e-9 + float(np.square(network.with_parameters(genes)(inputs)[:, 0] - targets).mean()))

    def mutated(offspring: Floats, _search: pygad.GA) -> Floats:
        return np.where(rng.random(offspring.shape) < MUTATION, rng.uniform(-bounds, bounds), offspring)

    search = pygad.GA(
        num_generations=generations,
        num_parents_mating=POPULATION // 2,
        initial_population=rng.uniform(-bounds, bounds, (POPULATION, len(bounds))),
        fitness_func=fitness,
        parent_selection_type="rws",
        crossover_probability=CROSSOVER,
        mutation_type=mutated,
        random_seed=int(rng.integers(2**31)),
        suppress_warnings=True,
    )
    search.run()
    return network.with_parameters(np.array(search.best_solution(search.last_generation_fitness)[0], float))
