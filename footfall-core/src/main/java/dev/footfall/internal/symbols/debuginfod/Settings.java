package dev.footfall.internal.symbols.debuginfod;

import dev.footfall.internal.diagnostics.Diagnostics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The variables that all debuginfod clients share.
 *
 * @param timeout how long a server may take over each {@link Download#LEAST_PROGRESS} bytes
 * @param maxTime how long one download may take
 */
record Settings(
    List<Server> servers,
    String certificatePath,
    Path cache,
    Duration timeout,
    Duration maxTime,
    long maxSize,
    Map<String, String> headers) {
  static final String URLS = "DEBUGINFOD_URLS";

  private static final long DEFAULT_TIMEOUT_SECONDS = 90;
  private static final long NO_TIME_LIMIT_SECONDS = Duration.ofDays(7).toSeconds();
  private static final long DEFAULT_MAX_SIZE = 8L << 30;

  static Settings of(Map<String, String> environment, Diagnostics diagnostics) {
    Reader reader = new Reader(environment, diagnostics);
    return new Settings(
        reader.servers(),
        reader.text(ImaKeys.PATH).isEmpty() ? ImaKeys.USUAL_PATH : reader.text(ImaKeys.PATH),
        reader.cache(),
        reader.seconds("DEBUGINFOD_TIMEOUT", DEFAULT_TIMEOUT_SECONDS),
        reader.seconds("DEBUGINFOD_MAXTIME", NO_TIME_LIMIT_SECONDS),
        reader.limit("DEBUGINFOD_MAXSIZE", DEFAULT_MAX_SIZE, Long.MAX_VALUE),
        reader.headers());
  }

  private record Reader(Map<String, String> environment, Diagnostics diagnostics) {
    String text(String name) {
      return environment.getOrDefault(name, "").strip();
    }

    /** A word such as {@code ima:enforcing} sets the policy for the URLs after it. */
    List<Server> servers() {
      List<Server> servers = new ArrayList<>();
      boolean mustSign = false;
      for (String word : text(URLS).split("\\s+", -1)) {
        if (word.equals("ima:enforcing") || word.equals("ima:ignore")) {
          mustSign = word.equals("ima:enforcing");
          continue;
        }
        Server server = Server.parse(word, mustSign);
        if (server == null) {
          diagnostics.warn(
              URLS
                  + ": '"
                  + Server.shown(word)
                  + "' is no http, https or file URL, and is ignored");
        } else if (!servers.contains(server)) {
          servers.add(server);
        }
      }
      return servers;
    }

    Path cache() {
      if (!text("DEBUGINFOD_CACHE_PATH").isEmpty()) {
        return Path.of(text("DEBUGINFOD_CACHE_PATH"));
      }
      Path home = Path.of(text("HOME").isEmpty() ? System.getProperty("user.home") : text("HOME"));
      Path older = home.resolve(".debuginfod_client_cache");
      String caches = text("XDG_CACHE_HOME");
      return Files.isDirectory(older)
          ? older
          : (caches.isEmpty() ? home.resolve(".cache") : Path.of(caches))
              .resolve("debuginfod_client");
    }

    Duration seconds(String name, long usual) {
      return Duration.ofSeconds(limit(name, usual, NO_TIME_LIMIT_SECONDS));
    }

    /** Zero or less lifts the limit. */
    long limit(String name, long usual, long none) {
      try {
        long value = text(name).isEmpty() ? usual : Long.parseLong(text(name));
        return value <= 0 ? none : Math.min(value, none);
      } catch (NumberFormatException _) {
        diagnostics.warn(name + ": '" + text(name) + "' is no whole number, and is ignored");
        return usual;
      }
    }

    Map<String, String> headers() {
      Map<String, String> headers = new LinkedHashMap<>();
      String file = text("DEBUGINFOD_HEADERS_FILE");
      try {
        for (String line : file.isEmpty() ? List.<String>of() : Files.readAllLines(Path.of(file))) {
          int colon = line.indexOf(':');
          if (colon > 0) {
            headers.put(line.substring(0, colon).strip(), line.substring(colon + 1).strip());
          }
        }
      } catch (IOException _) {
        diagnostics.warn("DEBUGINFOD_HEADERS_FILE: " + file + " cannot be read, and is ignored");
      }
      return headers;
    }
  }
}
