"""The model that fine-tuning starts from."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from learner.features.checkpoints import ENGLISH
from learner.features.download import EncoderUnavailable, require_hub

# The defaults: for a variable with hypotheses, and for any other.
INFERENCE_MODEL, PLAIN_MODEL = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33", ENGLISH.name
REVISIONS = {INFERENCE_MODEL: "262ae02f29173eec1c250f90804dc7edc677dcff", PLAIN_MODEL: ENGLISH.revision}
NEEDED = ("config.json", "model.safetensors", "tokenizer.json")
OPTIONAL = ("tokenizer_config.json", "special_tokens_map.json")


def base_model(named: str, hypotheses: Sequence[str]) -> str:
    return named or (INFERENCE_MODEL if hypotheses else PLAIN_MODEL)


@dataclass(frozen=True)
class Pretrained:
    name: str  # on the Hugging Face hub, or a folder

    def folder(self, download: bool) -> Path:
        """Where its files lie on this computer. Only the default models are downloaded unasked."""
        import huggingface_hub

        if found := self._local():
            return found
        if not Path(self.name).exists():
            if not (download or self.name in REVISIONS):
                raise EncoderUnavailable(
                    f"The model {self.name} is not on this computer; save the classifier's settings to download it."
                )
            revision, token = REVISIONS.get(self.name), False if self.name in REVISIONS else None
            require_hub(self.name, NEEDED[0], revision, token)
            try:
                huggingface_hub.snapshot_download(
                    self.name, revision=revision, token=token, allow_patterns=[*NEEDED, *OPTIONAL]
                )
            except Exception as error:
                raise EncoderUnavailable(f"The download of {self.name} broke off; try again.") from error
        if found := self._local():
            return found
        raise EncoderUnavailable(f"{self.name} cannot be fine-tuned, as it lacks one of {', '.join(NEEDED)}.")

    def _local(self) -> Path | None:
        import huggingface_hub

        folder = Path(self.name)
        if not folder.exists():
            try:
                cached = huggingface_hub.try_to_load_from_cache(
                    self.name, NEEDED[0], revision=REVISIONS.get(self.name)
                )
            except ValueError:  # No repository can have this name.
                return None
            folder = Path(cached).parent if isinstance(cached, str) else folder
        return folder if all((folder / file).exists() for file in NEEDED) else None
