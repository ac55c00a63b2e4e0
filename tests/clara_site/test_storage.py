import pytest
from django.core.exceptions import ImproperlyConfigured

from clara_site import storage


def test_postgres_is_pooled_and_keeps_the_urls_options(tmp_path):
    config = storage.database("postgresql://clara:p%40ss@db.example:6432/birch?sslmode=require", tmp_path)

    assert (config["NAME"], config["PASSWORD"], config["PORT"]) == ("birch", "p@ss", 6432)
    assert config["OPTIONS"]["sslmode"] == "require"
    assert config["OPTIONS"]["pool"]["max_size"] == storage.POOL_SIZE


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://clara:hunter2@db.example/birch", "must start with postgres://"),
        ("postgres://clara:hunter2@db.example", "names no database"),
        ("postgres://clara:hunter2/x@db.example/birch", "Percent-encode"),
    ],
)
def test_a_bad_database_url_is_refused_without_its_password(tmp_path, url, cause):
    with pytest.raises(ImproperlyConfigured, match=cause) as refusal:
        storage.database(url, tmp_path)
    assert "hunter2" not in str(refusal.value)


def test_homes_that_share_a_redis_do_not_share_its_channels():
    birch, oak = (storage.channel_layer("redis://cache.example", home)["CONFIG"] for home in ("birch", "oak"))

    assert birch["prefix"] != oak["prefix"]
    with pytest.raises(ImproperlyConfigured, match="REDIS_URL must start with redis://"):
        storage.channel_layer("cache.example:6379", "birch")
