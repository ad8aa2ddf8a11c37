"""Messadi et al.'s perceptron, section 5: sigmoid units, and back-propagation of squared error."""

from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.utils import gen_batches

from dermalens.types import Mask, Points

EPOCHS = 100  # the paper's iterations
LEARNING_RATE, MOMENTUM, BATCH_ROWS = 0.5, 0.9, 32  # the paper gives none of these
Parameters = list[Points]
"""The hidden layer's weights and biases, then the output unit's."""


def compute_activations(parameters: Parameters, rows: Points) -> tuple[Points, Points]:
    hidden_weights, hidden_biases, output_weights, output_bias = parameters
    hidden = expit(rows @ hidden_weights + hidden_biases)
    return hidden, expit(hidden @ output_weights + output_bias)


def compute_gradients(
    parameters: Parameters, rows: Points, labels: Mask, weights: Points
) -> Parameters:
    """Of the mean of `weights * (output - labels) ** 2 / 2`, for each of `parameters`."""
    hidden, output = compute_activations(parameters, rows)
    output_delta = weights * (output - labels) * output * (1 - output) / len(rows)
    hidden_delta = np.outer(output_delta, parameters[2]) * hidden * (1 - hidden)
    return [
        *(rows.T @ hidden_delta, hidden_delta.sum(0)),
        *(hidden.T @ output_delta, output_delta.sum(keepdims=True)),
    ]


class Perceptron:
    parameters: Parameters

    def __init__(self, hidden_units: int, seed: int) -> None:
        self._hidden_units, self._seed = hidden_units, seed

    def fit(self, rows: Points, labels: Mask, sample_weight: Points) -> Self:
        rng, units = np.random.default_rng(self._seed), self._hidden_units
        shapes = [(rows.shape[1], units), (units,), (units,), (1,)]
        self.parameters = [rng.uniform(-1, 1, shape) for shape in shapes]
        velocities = [np.zeros(shape) for shape in shapes]
        batches = list(gen_batches(len(rows), BATCH_ROWS))
        for epoch in range(EPOCHS):
            order, rate = rng.permutation(len(rows)), LEARNING_RATE * (1 - epoch / EPOCHS)
            for indices in (order[batch] for batch in batches):
                # A short last batch counts in proportion to its size.
                weights = sample_weight[indices] * len(indices) / len(order[batches[0]])
                gradients = compute_gradients(
                    self.parameters, rows[indices], labels[indices], weights
                )
                for parameter, velocity, gradient in zip(
                    self.parameters, velocities, gradients, strict=True
                ):
                    velocity[:] = MOMENTUM * velocity - rate * gradient
                    parameter[:] += velocity
        return self

    def predict_proba(self, rows: Points) -> Points:
        scores = compute_activations(self.parameters, rows)[1]
        return np.column_stack([1 - scores, scores])
