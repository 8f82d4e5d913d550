"""The pretrained models that run without PyTorch. Each is pinned to one revision and its files' SHA-256."""

from dataclasses import dataclass

from learner.features.download import HubFile


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    tokenizer_sha256: str
    weights_sha256: str
    layers: tuple[int, ...]  # Of a BERT, the last gives the sentence embedding, and two inner ones its form.
    prefix: str = ""  # what the model was trained to find before every text
    family: str = "bert"
    layer_width: int = 384

    @property
    def width(self) -> int:
        return self.layer_width * len(self.layers)

    @property
    def tokenizer(self) -> HubFile:
        return HubFile(self.name, self.revision, "tokenizer.json", self.tokenizer_sha256)

    @property
    def weights(self) -> HubFile:
        return HubFile(self.name, self.revision, "model.safetensors", self.weights_sha256)


ENGLISH = Checkpoint(
    "intfloat/e5-small-v2",
    "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
    "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
    layers=(12, 6, 10),
    prefix="query: ",
)
TONE = Checkpoint(
    "sentence-transformers/sentence-t5-base",
    "fc5d4628481afbbaaacd7af6bb07cf9d3865f781",
    "3dd4249b57e28dda22219397c091a4a11655c537e0d8a9b5e2efcf43f39c8773",
    "bb38b5739d7360837bd928e9483f975594cb849ccc22c03e089daf3f336e3adc",
    layers=(10,),
    family="t5",
    layer_width=768,
)
MULTILINGUAL = Checkpoint(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    layers=(12, 6, 10),
)
QUICK = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    layers=(6, 3, 5),
)
ZERO_SHOT = Checkpoint(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    "6e8f2af78c828dcbd5243aac40fb87430376f0b8a9c288f4993df3ea3558d557",
    layers=(12,),
    family="deberta",
    layer_width=1,  # Its last layer ends in one score.
)
