package dev.footfall.internal.symbols.debuginfod;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Spool;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * One request. It runs on a thread of its own, since no time-out of a socket covers a name lookup,
 * or a server that sends a byte now and then.
 */
final class Download {
  static final int LEAST_PROGRESS = 100 << 10;

  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);
  private static final int MAX_REDIRECTS = 20;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<String> SECRET_HEADERS = Set.of("authorization", "cookie");
  private static final int BUFFER_SIZE = 1 << 16;

  /** How a request ended. */
  sealed interface Outcome {}

  record Received(Bytes content, @Nullable String signature) implements Outcome {}

  record NotFound() implements Outcome {}

  /**
   * No file came.
   *
   * @param serverIsDown whether asking for another file would be a waste of time
   */
  record Failed(String cause, boolean serverIsDown) implements Outcome {}

  private final Server server;
  private final String path;
  private final String name;
  private final Settings settings;
  private final AtomicLong received = new AtomicLong();
  private volatile boolean abandoned;

  /** The content will have this {@code name}. */
  Download(Server server, String path, String name, Settings settings) {
    this.server = server;
    this.path = path;
    this.name = name;
    this.settings = settings;
  }

  Outcome run() {
    FutureTask<Outcome> task = new FutureTask<>(this::transfer);
    Thread.ofPlatform().daemon().name("footfall-download").start(task);
    try {
      return await(task);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      return new Failed(
          cause instanceof FootfallException ? e.getMessage() + "" : "" + cause, true);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return new Failed("interrupted", true);
    } finally {
      abandoned = true;
    }
  }

  private Outcome await(FutureTask<Outcome> task) throws ExecutionException, InterruptedException {
    long deadline = System.nanoTime() + settings.maxTime().toNanos();
    while (true) {
      long before = received.get();
      try {
        long wait = Math.min(settings.timeout().toNanos(), deadline - System.nanoTime());
        return task.get(wait, TimeUnit.NANOSECONDS);
      } catch (TimeoutException _) {
        if (System.nanoTime() - deadline >= 0) {
          return new Failed("it took longer than DEBUGINFOD_MAXTIME allows", true);
        }
        if (received.get() - before < LEAST_PROGRESS) {
          return new Failed("it is slower than DEBUGINFOD_TIMEOUT allows", true);
        }
      }
    }
  }

  /** Follows redirects itself: the JDK takes none to another scheme, and no 308. */
  private Outcome transfer() throws IOException {
    URI address = server.root().resolve(path);
    for (int redirects = 0; redirects <= MAX_REDIRECTS && !abandoned; redirects++) {
      URLConnection connection = connect(address);
      if (!(connection instanceof HttpURLConnection http)
          || http.getResponseCode() == HttpURLConnection.HTTP_OK) {
        return receive(connection);
      }
      int status = http.getResponseCode();
      String location = http.getHeaderField("Location");
      http.disconnect();
      if (location == null || !REDIRECTS.contains(status)) {
        return status == HttpURLConnection.HTTP_NOT_FOUND
            ? new NotFound()
            : new Failed("it answered with HTTP status " + status, false);
      }
      address = redirected(address, location);
      if (address == null) {
        return new Failed("it redirects to what is no http or https URL", false);
      }
    }
    return new Failed("it redirects without end", true);
  }

  private static @Nullable URI redirected(URI from, String location) {
    try {
      URI to = from.resolve(new URI(location.replace(" ", "%20")));
      return String.valueOf(to.getScheme()).matches("(?i)https?") ? to : null;
    } catch (URISyntaxException _) {
      return null;
    }
  }

  private URLConnection connect(URI address) throws IOException {
    URLConnection connection = address.toURL().openConnection();
    connection.setConnectTimeout((int) LONGEST_CONNECT.toMillis());
    // The waiting thread gives up first. This only frees an abandoned one.
    connection.setReadTimeout((int) settings.timeout().multipliedBy(2).toMillis());
    connection.setRequestProperty("User-Agent", "footfall");
    connection.setRequestProperty("Accept", "*/*");
    if (server.authorization() != null && server.owns(address)) {
      connection.setRequestProperty("Authorization", server.authorization());
    }
    settings
        .headers()
        .forEach((header, value) -> {
          if (server.owns(address) || !SECRET_HEADERS.contains(header.toLowerCase(Locale.ROOT))) {
            connection.setRequestProperty(header, value);
          }
        });
    if (connection instanceof HttpsURLConnection https) {
      SystemCertificates.useIfJavaHasNone(https);
    }
    if (connection instanceof HttpURLConnection http) {
      http.setInstanceFollowRedirects(false);
    }
    return connection;
  }

  private Outcome receive(URLConnection connection) throws IOException {
    try (InputStream body = connection.getInputStream()) {
      return receive(
          body,
          connection.getContentLengthLong(),
          connection.getHeaderField("X-DEBUGINFOD-IMASIGNATURE"));
    } catch (FileNotFoundException _) {
      return new NotFound();
    }
  }

  private Outcome receive(InputStream body, long announced, @Nullable String signature)
      throws IOException {
    try (Spool spool = new Spool(name)) {
      byte[] buffer = new byte[BUFFER_SIZE];
      for (int count = body.read(buffer); count >= 0 && !abandoned; count = body.read(buffer)) {
        if (Math.max(announced, received.addAndGet(count)) > settings.maxSize()) {
          return new Failed("the file is larger than DEBUGINFOD_MAXSIZE allows", false);
        }
        spool.write(ByteBuffer.wrap(buffer, 0, count));
      }
      return received.get() < announced
          ? new Failed("its answer was cut short", false)
          : new Received(spool.toBytes(), signature);
    }
  }
}
