import httpx
import trustme

from turnhall.server.trust import trusting_context


def test_a_private_authority_is_trusted_beside_the_public_ones(tmp_path, monkeypatch):
    trustme.CA(organization_name="Club").cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    public = httpx.create_ssl_context(trust_env=False).get_ca_certs()
    trusted = trusting_context().get_ca_certs()
    [added] = [each for each in trusted if each not in public]
    assert (("organizationName", "Club"),) in added["subject"]
    assert len(trusted) == len(public) + 1
