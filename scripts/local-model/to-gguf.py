"""Downloads SmolLM3 from Hugging Face and writes it as a 4-bit GGUF file: to-gguf.py REPOSITORY FILE

llama.cpp's own converter is not in its packages, and needs PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy the bfloat16 that the weights are stored in)
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import safe_open

repository, target = sys.argv[1], Path(sys.argv[2])
source = Path(snapshot_download(repository, allow_patterns=["config.json", "model*.safetensors", "tokenizer*.json"]))
config = json.loads((source / "config.json").read_text("utf-8"))
tokenizer = json.loads((source / "tokenizer.json").read_text("utf-8"))
heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

unfinished = target.with_suffix(".part")
writer = gguf.GGUFWriter(unfinished, "smollm3")
writer.add_name(repository)
writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads["q_proj"])
writer.add_head_count_kv(heads["k_proj"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])

added = tokenizer["added_tokens"]
vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
tokens = sorted(vocabulary, key=vocabulary.get)
kinds = {token["content"]: gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED for token in added}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smaug-bpe")
writer.add_token_list(tokens)
writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
for part in sorted(source.glob("model*.safetensors")):
    with safe_open(part, "numpy") as weights:
        for name in weights.keys():
            tensor = weights.get_tensor(name).astype(np.float32)
            if count := heads.get(name.split(".")[-2]):
                # llama.cpp rotates neighbouring rows of a head; Hugging Face pairs the head's two halves.
                tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            # The embeddings also choose each next token, and lose the most by rounding.
            kind = gguf.GGMLQuantizationType["F32" if tensor.ndim == 1 else "Q8_0" if "embed" in name else "Q4_0"]
            writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), gguf.quantize(tensor, kind), raw_dtype=kind)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
unfinished.replace(target)
