package dev.footfall.internal.runtime;

import dev.footfall.FootfallException;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import dev.footfall.internal.tables.RecentMap;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the binaries that hold a runtime say about it. Each is read once. Not thread-safe. */
public final class RuntimeBinaries<T> {
  private static final int MOST_FILES = 1024;

  private record Reading<T>(@Nullable T facts, @Nullable FootfallException failure) {}

  private final Function<ElfFile, @Nullable T> reader;
  private final Map<String, Reading<T>> byIdentity = new RecentMap<>(MOST_FILES);

  /** {@code reader} gives null for a binary without the runtime, and keeps nothing of the file. */
  public RuntimeBinaries(Function<ElfFile, @Nullable T> reader) {
    this.reader = reader;
  }

  /**
   * Reads a program before it is launched, since a script may be over in the time that this takes.
   *
   * @param library how the name begins of the library that has the runtime if the program has not
   * @return null if neither was found to have it
   */
  public @Nullable T readAhead(File program, String library) {
    T facts = readAhead(program);
    for (File file : facts == null ? librariesBeside(program, library) : List.<File>of()) {
      facts = facts == null ? readAhead(file) : facts;
    }
    return facts;
  }

  private @Nullable T readAhead(File binary) {
    try (PinnedFile file = PinnedFile.at(binary.toPath())) {
      return file == null ? null : read(file).facts;
    }
  }

  private static List<File> librariesBeside(File program, String start) {
    List<File> found = new ArrayList<>();
    for (String place : List.of("lib", "lib64", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu")) {
      File directory = new File(program.getParent(), "../" + place);
      File[] files = directory.listFiles((_, name) -> name.startsWith(start));
      found.addAll(files == null ? List.of() : List.of(files));
    }
    return found;
  }

  /** Null if the file lacks the runtime or cannot be reached. Fails as the reader does. */
  public @Nullable T of(LiveMapping mapping) {
    Reading<T> reading;
    try (PinnedFile file = LiveFiles.open(mapping, List.of())) {
      reading = file != null ? read(file) : readLoaded(mapping);
    }
    if (reading.failure != null) {
      throw reading.failure;
    }
    return reading.facts;
  }

  private Reading<T> read(PinnedFile file) {
    return byIdentity.computeIfAbsent(
        file.version(),
        _ -> attempt(() -> file.<@Nullable T>read(all -> reader.apply(ElfFile.parse(all)))));
  }

  /** The file has been deleted or replaced, so only the process has it. */
  private Reading<T> readLoaded(LiveMapping mapping) {
    String identity = mapping.buildId();
    Reading<T> reading = identity == null ? null : byIdentity.get(identity);
    if (reading == null) {
      ElfFile loaded = LiveFiles.binaryOf(mapping);
      reading = attempt(() -> loaded == null ? null : reader.apply(loaded));
      if (identity != null && loaded != null) {
        byIdentity.put(identity, reading);
      }
    }
    return reading;
  }

  private Reading<T> attempt(Supplier<@Nullable T> work) {
    try {
      return new Reading<>(work.get(), null);
    } catch (FootfallException e) {
      return new Reading<>(null, e);
    }
  }
}
