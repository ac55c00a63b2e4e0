import pytest

from tests.slow.processes import Installation

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("given", [[], ["DATABASE_URL"], ["REDIS_URL"]])
def test_several_workers_are_refused_naming_what_is_missing(tmp_path, postgres, redis, given):
    addresses = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url()}
    clara = Installation(tmp_path, **{name: addresses[name] for name in given})

    done = clara.run("serve", "--workers", "2", check=False)

    assert done.returncode != 0
    assert [name for name in addresses if name not in done.stderr] == given


def test_the_deployment_check_is_clean_with_https(tmp_path):
    def check(**settings):
        return Installation(tmp_path, **settings).run("check", "--deploy", "--fail-level", "WARNING", check=False)

    assert "no issues" in check(CLARA_PUBLIC_URL="https://clara.example.org").stdout
    assert "SESSION_COOKIE_SECURE" in check().stderr
