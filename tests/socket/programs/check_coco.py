"""check_coco.py DIR: reads a data set with pycocotools, saves its masks as masks.npy, and prints its scores."""

import contextlib
import json
import sys
from pathlib import Path

import numpy as np
from pycocotools import mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

folder = Path(sys.argv[1])
scores = {}
with contextlib.redirect_stdout(sys.stderr):
    truth = COCO(folder / "annotations.json")
    annotations = truth.dataset["annotations"]
    np.save(folder / "masks.npy", [truth.annToMask(each) for each in annotations])
    for each in annotations:
        assert mask.area(each["segmentation"]) == each["area"]
        assert list(mask.toBbox(each["segmentation"])) == each["bbox"]
        assert mask.encode(truth.annToMask(each))["counts"].decode() == each["segmentation"]["counts"]
    for kind, key in (("bbox", "bbox"), ("segm", "segmentation")):
        found = [{"score": 1, **{name: each[name] for name in ("image_id", "category_id", key)}}
                 for each in annotations]
        evaluation = COCOeval(truth, truth.loadRes(found), kind)
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
        scores[kind] = evaluation.stats[0]
print(json.dumps(scores))
