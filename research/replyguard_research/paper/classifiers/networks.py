"""Trains the networks. They are so small that Keras's `fit` would spend most of its time between steps,
so a whole epoch is one TensorFlow graph, which is traced once and serves every fold."""

import math
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from replyguard_research.datasets.caaldyc_setup import CLASSES, SEED
from replyguard_research.paper.classifiers.architectures import build_network, schedule_of
from replyguard_research.paper.classifiers.glove import Glove
from replyguard_research.paper.folds import Fold
from replyguard_research.paper.rows import Row

BATCH = 32
VALIDATION_SPLIT = 0.1

# Tracing each row's network once looks like a mistake to TensorFlow, which warns of it.
tf.get_logger().setLevel("ERROR")


class Networks:
    def __init__(self, glove: Glove) -> None:
        self.glove = glove

    def predict(self, row: Row, folds: Sequence[Fold]) -> Iterator[np.ndarray]:
        trainer = Trainer(row, self.glove)
        for fold in folds:
            trainer.fit(fold.train)
            yield trainer.predict(self.glove.sequences(row.context, fold.comments, fold.replies)).numpy()


class Trainer:
    def __init__(self, row: Row, glove: Glove) -> None:
        self.row, self.schedule = row, schedule_of(row.task, row.classifier)
        self.random = np.random.default_rng([SEED, zlib.crc32(row.name.encode())])
        self.labels = glove.dataset.labels[row.task]
        threads = np.arange(len(self.labels))
        self.inputs = tf.constant(glove.sequences(row.context, threads, threads))
        self.targets = tf.one_hot(self.labels, len(CLASSES[row.task]))
        self.network = self._new_network()
        self.network.optimizer.build(self.network.trainable_variables)
        self.blank_optimiser = [variable.numpy() for variable in self.network.optimizer.variables]
        # XLA more than halves the time of the LSTM's loop, but slows the convolution.
        self.step = tf.function(self._step, jit_compile=row.classifier.startswith("lstm"), autograph=False)
        self.epoch = tf.function(self._epoch, [tf.TensorSpec([None], tf.int32)] * 2, autograph=False)
        self.predict = tf.function(
            self.network, [tf.TensorSpec([None, *self.inputs.shape[1:]], name="input")], autograph=False
        )

    def fit(self, threads: np.ndarray) -> None:
        """Train the network afresh on these threads."""
        for variable, fresh in zip(self.network.variables, self._new_network().variables, strict=True):
            variable.assign(fresh)
        self.network.optimizer.set_weights(self.blank_optimiser)
        threads = self.random.permutation(threads)
        if self.row.task == "abuse":
            # Keras validates on the end of the data, and the authors' data ends with its abusive threads.
            threads = threads[np.argsort(-self.labels[threads], kind="stable")]
        validation, train = np.split(threads, [math.ceil(VALIDATION_SPLIT * len(threads))])
        for _ in range(self.schedule.epochs):
            # The last batch is filled from the first, since each new batch size would be compiled again.
            order = np.resize(self.random.permutation(train), BATCH * math.ceil(len(train) / BATCH))
            if self.epoch(order.astype(np.int32), validation.astype(np.int32)) < self.schedule.good_enough:
                break

    def save_onnx(self, file: Path) -> None:
        import tf2onnx

        tf2onnx.convert.from_function(self.predict, self.predict.input_signature, output_path=str(file))

    def _new_network(self) -> Any:
        keras.utils.set_random_seed(int(self.random.integers(2**31)))
        return build_network(self.row.task, self.row.classifier, tuple(self.inputs.shape[1:]))

    def _epoch(self, order: Any, validation: Any) -> Any:
        def train_on_batch(start: Any) -> list[Any]:
            self.step(*self._examples(tf.slice(order, [start], [BATCH])))
            return [start + BATCH]

        tf.while_loop(lambda start: start < tf.size(order), train_on_batch, [0], parallel_iterations=1)
        return self._loss(*self._examples(validation), training=False)

    def _examples(self, threads: Any) -> tuple[Any, Any]:
        return tf.gather(self.inputs, threads), tf.gather(self.targets, threads)

    def _step(self, inputs: Any, targets: Any) -> None:
        with tf.GradientTape() as tape:
            loss = self._loss(inputs, targets, training=True)
        weights = self.network.trainable_variables
        self.network.optimizer.apply(tape.gradient(loss, weights), weights)

    def _loss(self, inputs: Any, targets: Any, training: bool) -> Any:
        return self.network.compute_loss(y=targets, y_pred=self.network(inputs, training=training))
