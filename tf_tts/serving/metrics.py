"""What a server counts, for Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

CLIENT_LEFT = 499  # the status by which nginx counts that


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("tf_tts_requests", "Requests that have ended.", ("route", "status"), registry=registry)
        self.under_way = Gauge("tf_tts_requests_under_way", "Speech requests at work or waiting.", registry=registry)
        self.audio = Counter("tf_tts_audio_seconds", "Speech made.", ("voice",), registry=registry)
        self.work = Counter("tf_tts_work_seconds", "Time that the workers were busy.", registry=registry)
        self.cut_off = Counter("tf_tts_cut_off_sentences", "Sentences that ran to the cap.", registry=registry)
        self.left_out = Counter("tf_tts_left_out_words", "Words not spoken.", ("voice", "cause"), registry=registry)
        self.first_audio = Histogram("tf_tts_first_audio_seconds", "From a request to its audio.", registry=registry)
