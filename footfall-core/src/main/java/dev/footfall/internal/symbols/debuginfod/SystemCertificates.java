package dev.footfall.internal.symbols.debuginfod;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/**
 * The authorities that the machine trusts, for a Java runtime with no list of its own. The
 * archive's has none, since it would be the list of whoever built it, and would never be updated.
 */
final class SystemCertificates {
  private static final String VARIABLE = "SSL_CERT_FILE";
  private static final List<String> BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");

  private SystemCertificates() {}

  static void useIfJavaHasNone(HttpsURLConnection connection) throws IOException {
    Path own = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
    if (System.getProperty("javax.net.ssl.trustStore") == null && !Files.exists(own)) {
      connection.setSSLSocketFactory(trusting(bundle()));
    }
  }

  private static Path bundle() {
    String chosen = System.getenv(VARIABLE);
    for (String name : chosen == null || chosen.isEmpty() ? BUNDLES : List.of(chosen)) {
      if (Files.isRegularFile(Path.of(name))) {
        return Path.of(name);
      }
    }
    throw new FootfallException(
        "no trusted certificates were found; install ca-certificates, or name a PEM file in "
            + VARIABLE);
  }

  private static SSLSocketFactory trusting(Path bundle) throws IOException {
    try (InputStream pem = Bytes.map(bundle).stream()) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        store.setCertificateEntry(Integer.toString(store.size()), each);
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new FootfallException(bundle + ": holds no usable certificates: " + e.getMessage());
    }
  }
}
