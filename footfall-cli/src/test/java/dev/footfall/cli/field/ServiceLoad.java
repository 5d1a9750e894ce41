package dev.footfall.cli.field;

import dev.footfall.cli.Waiting;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.CRC32;

/** A fixed number of requests to {@code fixtures/field/Service.java}. */
final class ServiceLoad {
  static final String PORT_FILE = "port";

  private static final int REQUESTS = 4000;
  private static final List<String> PATHS = List.of("plain", "deep", "alloc", "plain");

  private ServiceLoad() {}

  /** Stops the service at the end, and returns a checksum of its answers. */
  static String run(Path directory) throws IOException, InterruptedException {
    Path portFile = directory.resolve(PORT_FILE);
    Waiting.until(() -> portFile.toFile().length() > 0);
    String base = "http://127.0.0.1:" + Files.readString(portFile).strip() + "/";
    Files.delete(portFile);
    CRC32 answers = new CRC32();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      for (int i = 0; i < REQUESTS; i++) {
        answers.update(get(client, base + PATHS.get(i % PATHS.size()) + "?key=" + i * 37 % 19_000));
      }
      get(client, base + "stop");
    }
    return Long.toHexString(answers.getValue());
  }

  private static byte[] get(HttpClient client, String address)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address)).timeout(Duration.ofMinutes(1)).build();
    HttpResponse<byte[]> response = client.send(request, HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new AssertionError(address + " answered " + response.statusCode());
    }
    return response.body();
  }
}
