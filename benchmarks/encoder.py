"""What batching and lower precision give the encoder, in speed and accuracy. Needs `make encoder`.

Titles a CPU second on one thread, and accuracy with 20 titles a class, on 1,000 titles of dev.txt.
"""

import time
import warnings

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lab
from lab.evaluate.tasks import per_class
from lab.text.encoding import BATCH_SIZE, TextEmbedder
from lab.text.pretrained import locate

TITLES = per_class(lab.load("thucnews-titles").query("split == 'dev'"), 100)
TITLES = TITLES.sample(frac=1, random_state=0)


def report(
    way: str, encoding: TextEmbedder, batch: int = BATCH_SIZE, by_length: bool = True
) -> None:
    titles = TITLES.sort_values("title", key=lambda t: t.str.len()) if by_length else TITLES
    texts = titles["title"].tolist()
    encoding._encode(texts[:2])
    started = time.process_time()
    vectors = [encoding._encode(texts[at : at + batch]) for at in range(0, len(texts), batch)]
    speed = len(texts) / (time.process_time() - started)
    vectors = np.vstack(vectors)[titles.index.argsort()]
    method = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    draws = StratifiedShuffleSplit(10, train_size=200, test_size=800, random_state=0)
    accuracy = cross_val_score(method, vectors, TITLES["label"].sort_index(), cv=draws).mean()
    print(f"| {way} | {speed:.1f} | {accuracy:.3f} |", flush=True)


def main() -> None:
    torch.set_num_threads(1)
    encoding = TextEmbedder(*locate("google-bert/bert-base-chinese", download=False))
    print("| Way | Titles a second | Accuracy |\n|---|---|---|")
    report("One at a time", encoding, batch=1)
    report("Batches, as they come", encoding, by_length=False)
    report("Batches by length (ours)", encoding)
    torch.backends.mkldnn.matmul.fp32_precision = "bf16"
    report("The same, multiplying in bfloat16", encoding)
    torch.backends.mkldnn.matmul.fp32_precision = "ieee"
    torch.backends.quantized.engine = "onednn"
    with warnings.catch_warnings(action="ignore"):  # PyTorch has deprecated it
        torch.ao.quantization.quantize_dynamic(encoding._loaded[1], {torch.nn.Linear}, inplace=True)
    report("The same, quantised to 8 bits", encoding)


if __name__ == "__main__":
    main()
