package dev.footfall.internal.symbols.debuginfod;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Stage;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.parallel.Lazy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One job's client. It asks for each file once, and asks nothing more of a server that was down or
 * too slow. No method throws: a failure is a warning. Thread-safe.
 */
public final class Debuginfod {
  /** What a server has under a build id. */
  public enum Kind {
    EXECUTABLE,
    DEBUGINFO;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Settings settings;
  private final Cache cache;
  private final Lazy<ImaKeys> keys;
  private final Diagnostics diagnostics;
  private final Set<Server> down = ConcurrentHashMap.newKeySet();
  private final Map<Path, Lazy<@Nullable ElfFile>> files = new ConcurrentHashMap<>();

  private Debuginfod(Settings settings, Diagnostics diagnostics) {
    this.settings = settings;
    this.keys = new Lazy<>(() -> new ImaKeys(settings.certificatePath()));
    this.cache = new Cache(settings.cache(), diagnostics);
    this.diagnostics = diagnostics;
  }

  /** Null unless the environment names a server. */
  public static @Nullable Debuginfod of(Map<String, String> environment, Diagnostics diagnostics) {
    return environment.getOrDefault(Settings.URLS, "").isBlank()
        ? null
        : new Debuginfod(Settings.of(environment, diagnostics), diagnostics);
  }

  /**
   * A whole ELF file from the cache or a server, or null.
   *
   * @param isRightBuild tests the build id that a file has
   */
  public @Nullable ElfFile fetch(
      String buildId, Kind kind, Predicate<@Nullable String> isRightBuild) {
    if (!buildId.matches("[0-9a-f]{2,128}")) {
      return null;
    }
    Request request = new Request(buildId, kind, cache.place(buildId, kind), isRightBuild);
    return files
        .computeIfAbsent(request.place(), _ -> new Lazy<@Nullable ElfFile>(() -> find(request)))
        .get();
  }

  private record Request(
      String buildId, Kind kind, Path place, Predicate<@Nullable String> isRightBuild) {
    String path() {
      return "buildid/" + buildId + "/" + kind;
    }

    /** Null if the content is not all of the wanted file. */
    @Nullable ElfFile accept(Bytes content) {
      try {
        ElfFile elf = ElfFile.parse(content);
        return elf.damage() == null && isRightBuild.test(elf.buildId()) ? elf : null;
      } catch (FootfallException _) {
        return null;
      }
    }
  }

  private @Nullable ElfFile find(Request request) {
    if (cache.isRecentMiss(request.place())) {
      return null;
    }
    ElfFile cached = cached(request);
    if (cached != null) {
      return cached;
    }
    try (Stage _ = diagnostics.begin("downloading " + request.path())) {
      return download(request);
    }
  }

  private static @Nullable ElfFile cached(Request request) {
    try {
      return Files.exists(request.place()) ? request.accept(Bytes.map(request.place())) : null;
    } catch (FootfallException _) {
      return null; // it is fetched anew
    }
  }

  private @Nullable ElfFile download(Request request) {
    int denials = 0;
    for (Server server : settings.servers()) {
      if (down.contains(server)) {
        continue;
      }
      switch (new Download(server, request.path(), request.place().toString(), settings).run()) {
        case Download.Received(Bytes content, String signature) -> {
          String objection = server.mustSign() ? keys.get().objection(content, signature) : null;
          ElfFile elf = objection == null ? request.accept(content) : null;
          if (elf != null) {
            cache.keep(request.place(), content);
            return elf;
          }
          warn(
              server,
              request.path()
                  + (objection == null
                      ? " is damaged or another build, and is not used"
                      : " " + objection + ", so ima:enforcing forbids its use"));
        }
        case Download.NotFound _ -> denials++;
        case Download.Failed(String cause, boolean serverIsDown) -> {
          if (!serverIsDown) {
            warn(server, cause + ", so some symbols may be missing");
          } else if (down.add(server)) {
            warn(server, cause + "; it is not asked again, so some symbols may be missing");
          }
        }
      }
    }
    if (denials > 0 && denials == settings.servers().size()) {
      cache.keep(request.place(), Bytes.EMPTY);
    }
    return null;
  }

  private void warn(Server server, String problem) {
    diagnostics.warn("debuginfod server " + server + ": " + problem);
  }
}
