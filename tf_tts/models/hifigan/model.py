"""The generator."""

import math

import tensorflow as tf

from tf_tts.models.hifigan.layers import SLOPE, SignalConv, Upsample
from tf_tts.models.hifigan.settings import HifiGanSettings, numbers
from tf_tts.models.layers import Conv, Module, Standardizer
from tf_tts.models.mode import Mode
from tf_tts.packs.card import ModelCard

_OUTER_WIDTH, _LAST_SLOPE = 7, 0.01


class _ResidualBlock(Module):
    def __init__(self, name: str, units: int, width: int, dilations: list[int], *, paired: bool) -> None:
        super().__init__(name)
        self.dilated = [SignalConv(f"dilated_{n}", units, units, width, dilation=d) for n, d in enumerate(dilations)]
        self.plain = [SignalConv(f"plain_{n}", units, units, width) for n in range(len(dilations) * paired)]
        self.reach = width // 2 * (sum(dilations) + len(self.plain))

    def call(self, x: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        for index, dilated in enumerate(self.dilated):
            change = dilated(tf.nn.leaky_relu(x, SLOPE), mode=mode)
            x += self.plain[index](tf.nn.leaky_relu(change, SLOPE), mode=mode) if self.plain else change
        return x


class _Stage(Module):
    def __init__(self, name: str, inputs: int, rate: int, settings: HifiGanSettings) -> None:
        super().__init__(name)
        self.upsample = Upsample("upsample", inputs, inputs // 2, rate)
        shapes = zip(numbers(settings.widths), map(numbers, settings.dilations.split("/")), strict=True)
        self.blocks = [
            _ResidualBlock(f"block_{index}", inputs // 2, width, dilations, paired=settings.paired)
            for index, (width, dilations) in enumerate(shapes)
        ]

    def call(self, x: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        x = tf.expand_dims(self.upsample(tf.nn.leaky_relu(x, SLOPE)), 2)
        return tf.squeeze(tf.add_n([block(x, mode=mode) for block in self.blocks]), 2) / len(self.blocks)


class HifiGan(Module):
    def __init__(self, card: ModelCard) -> None:
        super().__init__("hifigan")
        settings, audio = card.settings, card.audio
        self.settings, self.audio, rates = settings, audio, numbers(settings.rates)
        if math.prod(rates) != audio.hop_size:
            settings.refuse("rates", f"must multiply to --audio.hop_size={audio.hop_size}, as 5,5,4,2 do to 200")
        self.statistics = Standardizer(audio.mel_bins)
        self.first = Conv("first", audio.mel_bins, settings.channels, _OUTER_WIDTH, weight_norm=True)
        self.stages = [_Stage(f"stage_{n}", settings.channels >> n, rate, settings) for n, rate in enumerate(rates)]
        self.last = Conv("last", settings.channels >> len(rates), 1, _OUTER_WIDTH, weight_norm=True)
        reach, widest = _OUTER_WIDTH // 2, max(block.reach for block in self.stages[0].blocks)
        for rate in reversed(rates):
            reach = math.ceil((reach + widest) / rate) + 1
        self.reach = reach + _OUTER_WIDTH // 2

    def call(self, mel: tf.Tensor, *, mode: Mode) -> tf.Tensor:
        """[B, T, mels] to [B, T * hop]."""
        x = self.first(tf.cast(self.statistics(mel), mode.dtype))
        for stage in self.stages:
            x = stage(x, mode=mode)
        return tf.tanh(tf.cast(tf.squeeze(self.last(tf.nn.leaky_relu(x, _LAST_SLOPE)), 2), tf.float32))
