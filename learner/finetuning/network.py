"""Fine-tuning a transformer on labelled texts, and scoring texts with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn import functional

from learner.finetuning.pretrained import Pretrained

MOST_TOKENS = 256
BATCH = 16
SORTED_TOGETHER = 8  # batches; texts of like length waste less on padding
FEWEST_STEPS = 60
RATE, HEAD_RATE = 4e-5, 1e-3
TUNED_ON_A_CPU = 4  # texts at a time; a whole batch of long ones would fill a laptop's memory
SCORED_ON_A_GPU = 32  # texts at a time

Weights = dict[str, np.ndarray]


class Network(torch.nn.Module):
    """A model trained on inference judges whether a text entails each category's hypothesis (Laurer, van
    Atteveldt, Casas and Welbers 2024). Without both, a linear head reads the mean of the last layer."""

    def __init__(self, pretrained: Pretrained, categories: int, hypotheses: Sequence[str], seed: int) -> None:
        super().__init__()
        torch.manual_seed(seed)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = pretrained.folder(download=False)
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        answers = {name.lower(): number for name, number in (config.label2id or {}).items()}
        self._entails = answers.get("entailment") if hypotheses else None
        self._hypotheses = np.array(hypotheses)
        self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        kind: Any = transformers.AutoModelForSequenceClassification if self.infers else transformers.AutoModel
        self.body = kind.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )
        # Few words occur in the labelled texts, and the table of words is the largest part of a small model.
        self.body.get_input_embeddings().requires_grad_(False)
        self.head = torch.nn.Linear(config.hidden_size, categories)
        self._device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.to(self._device)

    @property
    def infers(self) -> bool:
        return self._entails is not None

    def forward(self, texts: np.ndarray, categories: np.ndarray) -> torch.Tensor:
        """Log odds in the shape of `categories`, which has a row of category numbers for each text."""
        if not self.infers:
            tokens = self._tokens(texts)
            mask = tokens["attention_mask"][..., None]
            means = (self.body(**tokens).last_hidden_state * mask).sum(1) / mask.sum(1)
            return self.head(means).gather(1, torch.tensor(categories, device=self._device))
        pairs = self._tokens(texts.repeat(categories.shape[1]), self._hypotheses[categories.ravel()])
        logits = self.body(**pairs).logits
        others = [number for number in range(logits.shape[1]) if number != self._entails]
        return (logits[:, self._entails] - logits[:, others].logsumexp(1)).reshape(categories.shape)

    def _tokens(self, *columns: np.ndarray) -> Any:
        lists = [column.tolist() for column in columns]
        return self._tokenizer(
            *lists, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt"
        ).to(self._device)

    def tune(self, texts: Sequence[str], y: np.ndarray, multi: bool, epochs: int, seed: int) -> None:
        """AdamW, with a rate that rises over the first tenth of the steps and then falls to 0."""
        chance, held = np.random.default_rng(seed), np.array(texts, dtype=object)
        epochs = max(epochs, min(3 * epochs, FEWEST_STEPS * BATCH // len(y)))
        batches = [rows for _ in range(epochs) for rows in _batches(held, chance)]
        tuned = [each for each in self.body.parameters() if each.requires_grad]
        groups: Any = [{"params": tuned}, {"params": self.head.parameters(), "lr": HEAD_RATE}]
        optimizer = torch.optim.AdamW(groups, RATE, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        loss = functional.binary_cross_entropy_with_logits if multi else functional.cross_entropy
        at_once = TUNED_ON_A_CPU if self._device.type == "cpu" else BATCH
        self.train()
        for rows in batches:
            for part in np.split(rows, range(at_once, len(rows), at_once)):
                asked = self._asked(y[part], chance)
                truth = torch.tensor(np.take_along_axis(y[part], asked, 1), device=self._device).float()
                (loss(self(held[part], asked), truth) * len(part) / len(rows)).backward()
            torch.nn.utils.clip_grad_norm_(tuned, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def _asked(self, y: np.ndarray, chance: np.random.Generator) -> np.ndarray:
        """The categories to score in a step. With hypotheses, a true one and a false one where there are such."""
        if not self.infers:
            return np.tile(np.arange(y.shape[1]), (len(y), 1))
        return np.argsort(y + chance.random(y.shape), axis=1)[:, [0, -1]]

    @torch.inference_mode()
    def scores(self, texts: Sequence[str]) -> np.ndarray:
        """Texts x categories. A CPU takes one text at a time, so that its scores depend on no other text."""
        self.eval()
        size, count = 1 if self._device.type == "cpu" else SCORED_ON_A_GPU, self.head.out_features
        parts = [np.array(texts[start : start + size], dtype=object) for start in range(0, len(texts), size)]
        found = [self(part, np.tile(np.arange(count), (len(part), 1))).cpu().numpy() for part in parts]
        return np.concatenate([np.empty((0, count)), *found])

    def weights(self) -> Weights:
        """Those that tuning changes, in half precision."""
        tuned = ((name, each) for name, each in self.named_parameters() if each.requires_grad)
        return {name: each.detach().cpu().half().numpy() for name, each in tuned}

    def load(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.tensor(each) for name, each in weights.items()}, strict=False)


def _batches(texts: np.ndarray, chance: np.random.Generator) -> list[np.ndarray]:
    order, size = chance.permutation(len(texts)), BATCH * SORTED_TOGETHER
    order = order[np.lexsort((np.array([len(text) for text in texts[order]]), np.arange(len(order)) // size))]
    batches = np.split(order, range(BATCH, len(order), BATCH))
    return [batches[number] for number in chance.permutation(len(batches))]
