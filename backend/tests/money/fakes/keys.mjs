// New keys and certificates, in the files that a provider would hand a merchant.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync, X509Certificate } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2];

/** Gives the file's path. */
export function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export function newKeys(name, type = "rsa") {
  const { privateKey, publicKey } = generateKeyPairSync(type, { modulusLength: 2048, namedCurve: "P-256" });
  const secret = privateKey.export({ type: "pkcs8", format: "pem" });
  const secretFile = file(`${name}.key`, secret);
  return {
    secret,
    secretFile,
    public: publicKey.export({ type: "spki", format: "pem" }),
    certificate(subject, serial) {
      const request = ["req", "-new", "-x509", "-key", secretFile, "-subj", subject, "-set_serial", `0x${serial}`];
      return new X509Certificate(execFileSync("openssl", request)).toString();
    },
  };
}
