"""Throwaway files for a hall with HTTPS, under the names of its settings."""

import subprocess


def make_certificate(folder, names="IP:127.0.0.1", stem="our hall"):
    certificate, key = str(folder / f"{stem}.crt"), str(folder / f"{stem}.key")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hall"
    files = ["-addext", f"subjectAltName={names}", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    return {"CERT": certificate, "KEY": key}


def password_file(folder, password, mode=0o600):
    file = folder / "class password"
    file.touch()
    file.chmod(mode)
    file.write_text(f"{password}\n", "utf-8")
    return {"PASSWORD_FILE": str(file)}
