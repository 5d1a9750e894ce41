package dev.footfall.internal.symbols.debuginfod;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys with which a distribution signs each file of its packages, for {@code ima:enforcing}.
 */
final class ImaKeys {
  static final String PATH = "DEBUGINFOD_IMA_CERT_PATH";

  /** Where Fedora has them. */
  static final String USUAL_PATH = "/etc/keys/ima:/etc/pki/rpm-ima:/usr/lib/keys/ima";

  // A signature starts with its type, version, hash, four bytes of key id and two of length.
  private static final int HEADER_SIZE = 9;
  private static final int TYPE = 3;
  private static final int VERSION = 2;
  private static final Map<Integer, String> HASHES =
      Map.of(2, "SHA1", 4, "SHA256", 5, "SHA384", 6, "SHA512");
  private static final int BUFFER_SIZE = 1 << 16;

  private final List<PublicKey> keys = new ArrayList<>();

  /** Reads the PEM and DER certificates in directories that are separated by colons. */
  ImaKeys(String path) {
    for (String directory : path.split(":", -1)) {
      File[] files =
          new File(directory)
              .listFiles(file -> file.isFile() && file.getName().matches(".*\\.(pem|crt|der|cer)"));
      for (File file : files == null ? new File[0] : files) {
        try (InputStream in = Bytes.map(file.toPath()).stream()) {
          keys.add(CertificateFactory.getInstance("X.509").generateCertificate(in).getPublicKey());
        } catch (IOException | FootfallException | CertificateException _) {
          // It then vouches for nothing, which is told of each file that needed it.
        }
      }
    }
  }

  /** Why a file with this signature, in hexadecimal, is not to be trusted; null if it is. */
  @Nullable String objection(Bytes content, @Nullable String hex) {
    if (hex == null) {
      return "has no IMA signature";
    }
    byte[] signature =
        hex.matches("\\p{XDigit}+") && hex.length() % 2 == 0
            ? HexFormat.of().parseHex(hex)
            : new byte[0];
    boolean isKnown =
        signature.length > HEADER_SIZE && signature[0] == TYPE && signature[1] == VERSION;
    String hash = isKnown ? HASHES.get((int) signature[2]) : null;
    if (hash == null) {
      return "has an IMA signature of an unknown kind";
    }
    for (PublicKey key : keys) {
      if (signed(key, hash, content, signature)) {
        return null;
      }
    }
    return "has an IMA signature that no certificate in " + PATH + " confirms";
  }

  private static boolean signed(PublicKey key, String hash, Bytes content, byte[] signature) {
    try (InputStream in = content.stream()) {
      Signature check =
          Signature.getInstance(
              hash + "with" + (key.getAlgorithm().equals("EC") ? "ECDSA" : key.getAlgorithm()));
      check.initVerify(key);
      byte[] buffer = new byte[BUFFER_SIZE];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        check.update(buffer, 0, count);
      }
      return check.verify(signature, HEADER_SIZE, signature.length - HEADER_SIZE);
    } catch (GeneralSecurityException | IOException _) {
      return false;
    }
  }
}
