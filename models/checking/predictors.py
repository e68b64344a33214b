"""Fitted models as plain arrays, which need no pickle to be saved and only NumPy to be run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

type Matrix = NDArray[np.float32]  # [report, feature]
type Floats = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Indices = NDArray[np.int64]

LEAF = -1


def sigmoid(logits: NDArray[Any]) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -logits.astype(np.float64))))


@dataclass(frozen=True)
class Linear:
    weights: Floats
    bias: Floats  # one number

    def __call__(self, features: Matrix) -> Floats:
        return sigmoid(features @ self.weights + self.bias)


class Tree(NamedTuple):
    """By node, the root first. A value above the threshold goes right."""

    column: NDArray[Any]
    threshold: NDArray[Any]
    left: NDArray[Any]  # LEAF at a leaf
    right: NDArray[Any]
    value: NDArray[Any]


class Swap(NamedTuple):
    """For each walk down a tree, one feature that is given another value."""

    column: Indices
    value: Matrix


class Walks(NamedTuple):
    values: Floats  # of the leaf at which each ends
    asked: list[tuple[Indices, Indices]]  # at each depth, the walks that got there and the feature asked


@dataclass(frozen=True)
class Trees:
    """The nodes of all the trees, end to end."""

    roots: Indices
    column: Indices
    threshold: Floats
    children: Indices  # [node, left or right]
    value: Floats

    @classmethod
    def of(cls, trees: Sequence[Tree], columns: Indices) -> Self:
        """`columns` are the features that the trees were grown on."""
        sizes = [len(tree.left) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        column, threshold, left, right, value = map(np.concatenate, zip(*trees, strict=True))
        splits, asked = left != LEAF, np.full(len(left), LEAF)
        asked[splits] = columns[column[splits]]
        children = np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]
        return cls(roots, asked, threshold.astype(np.float64), children, value.astype(np.float64))

    def walk(self, features: Matrix, rows: Indices, trees: Indices, swap: Swap | None = None) -> Walks:
        """Each row down its tree, all at once."""
        nodes, asked = self.roots[trees], []
        going = np.arange(len(nodes))
        while len(going := going[self.column[nodes[going]] != LEAF]):
            at = nodes[going]
            column = self.column[at]
            seen = features[rows[going], column]
            if swap:
                seen = np.where(column == swap.column[going], swap.value[going], seen)
            nodes[going] = self.children[at, (seen > self.threshold[at]).astype(np.int64)]
            asked.append((going, column))
        return Walks(self.value[nodes], asked)

    def leaves(self, features: Matrix) -> Floats:
        """[row, tree]"""
        shape = len(features), len(self.roots)
        rows, trees = np.indices(shape).reshape(2, -1)
        return self.walk(features, rows, trees).values.reshape(shape)


class Forest(Trees):
    def __call__(self, features: Matrix) -> Floats:
        return np.asarray(self.leaves(features).mean(axis=1))


class Boosted(Trees):
    def __call__(self, features: Matrix) -> Floats:
        return sigmoid(self.leaves(features).sum(axis=1))


type Predictor = Linear | Forest | Boosted
KINDS: dict[str, type[Predictor]] = {kind.__name__: kind for kind in (Linear, Forest, Boosted)}
