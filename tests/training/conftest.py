import pytest
import torch


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A data folder as the recipe expects it, with a line or two in each file."""
    folder = tmp_path_factory.mktemp("data")
    files = {
        "values/bank_branches.txt": "中国工商银行股份有限公司城东支行",
        "values/products.txt": "轴承",
        "values/company_brand.txt": "恒泰",
        "values/company_trade.txt": "机电",
        "values/historical_person_names.txt": "李軾",
        "values/listed_companies.tsv": "code\tshort\tfull\n1\t恒泰\t恒泰股份有限公司",
        "lexicon/words/list.txt": "合同 9\n甲方 9\n有限公司 9\n账 9",
    } | {f"values/{name}.csv": "code,name\n1,青州市" for name in ("provinces", "cities", "areas", "streets")}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """Makes the folder of a small, untrained BERT that knows some characters."""
    from transformers import BertConfig, BertModel

    def make(characters):
        torch.manual_seed(0)
        folder, tokens = tmp_path_factory.mktemp("bert"), ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
        tokens += sorted(set(characters) - set("\n "))
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
        BertModel(BertConfig(vocab_size=len(tokens), **sizes)).half().save_pretrained(folder)
        (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
        return folder

    return make
