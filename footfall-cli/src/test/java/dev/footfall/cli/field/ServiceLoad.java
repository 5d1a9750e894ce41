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
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.CRC32;

/** A fixed number of requests to {@code fixtures/field/Service.java}. */
final class ServiceLoad {
  static final String PORT_FILE = "port";

  private static final int REQUESTS = 4000;
  private static final int LOCK_CLIENTS = 8;
  private static final int LOCK_REQUESTS = 200;
  private static final List<String> PATHS = List.of("plain", "deep", "alloc", "plain");

  private ServiceLoad() {}

  /** Stops the service at the end, and returns a checksum of its answers. */
  static String run(Path directory) throws IOException, InterruptedException {
    return run(directory, PATHS);
  }

  /** The same, with each request on a virtual thread that yields before it works. */
  static String runVirtual(Path directory) throws IOException, InterruptedException {
    return run(directory, List.of("virtual"));
  }

  private static String run(Path directory, List<String> paths)
      throws IOException, InterruptedException {
    String base = awaitAddress(directory);
    CRC32 answers = new CRC32();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      for (int i = 0; i < REQUESTS; i++) {
        answers.update(get(client, base + paths.get(i % paths.size()) + "?key=" + i * 37 % 19_000));
      }
      get(client, base + "stop");
    }
    return Long.toHexString(answers.getValue());
  }

  /** Has several clients ask for the path that takes a lock, and then stops the service. */
  static void contend(Path directory) throws Exception {
    String base = awaitAddress(directory);
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        ExecutorService clients = Executors.newFixedThreadPool(LOCK_CLIENTS)) {
      Callable<byte[]> request = () -> get(client, base + "lock?key=1");
      for (Future<byte[]> answer : clients.invokeAll(Collections.nCopies(LOCK_REQUESTS, request))) {
        answer.get();
      }
      get(client, base + "stop");
    }
  }

  private static String awaitAddress(Path directory) throws IOException {
    Path portFile = directory.resolve(PORT_FILE);
    Waiting.until(() -> portFile.toFile().length() > 0);
    String base = "http://127.0.0.1:" + Files.readString(portFile).strip() + "/";
    Files.delete(portFile);
    return base;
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
