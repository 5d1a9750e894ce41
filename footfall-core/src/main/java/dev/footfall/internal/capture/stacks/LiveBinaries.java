package dev.footfall.internal.capture.stacks;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.Lookup;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.SymbolPaths;
import dev.footfall.internal.symbols.Vdso;
import dev.footfall.internal.symbols.live.LiveFiles;
import dev.footfall.internal.symbols.live.LiveMapping;
import dev.footfall.internal.symbols.live.LoadedImage;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The binaries that the recorded processes have mapped, each opened once while it still can be. */
final class LiveBinaries implements AutoCloseable {
  /**
   * For how many sweeps an unused one is kept: a build starts the same programs again and again.
   */
  private static final int SWEEPS_OF_GRACE = 5;

  private static final class Held {
    /** Null for a file that is no binary. */
    @Nullable MappedFile file;

    @Nullable Arena content;
    int idleSweeps;
  }

  private final Map<String, Held> held = new HashMap<>();
  private @Nullable MappedFile vdso;

  /** Null if the file is no binary, so that what runs there was generated. */
  @Nullable MappedFile of(LiveMapping mapping, List<Integer> ancestors) {
    // With no build id, the same inode may be rewritten for the next process.
    String identity =
        mapping.buildId() != null ? mapping.buildId() : mapping.pid() + "@" + mapping.inode();
    Held known =
        held.computeIfAbsent(identity.concat(mapping.path()), _ -> open(mapping, ancestors));
    known.idleSweeps = 0;
    return known.file;
  }

  /** One that is looked for as a report would, when it is first needed. */
  MappedFile named(RecordedFile file) {
    Held known = held.computeIfAbsent(file.key(), _ -> new Held());
    if (known.file == null) {
      known.file = lazily(file);
    }
    return known.file;
  }

  /** Ours is that of every 64-bit process. */
  MappedFile vdso() {
    if (vdso == null) {
      vdso = new MappedFile(RecordedFile.VDSO, null, () -> found(Vdso.own(), RecordedFile.VDSO));
    }
    return vdso;
  }

  /** Closes those that have long been unused, and returns them. */
  List<CodeObject> sweep(Set<CodeObject> mapped) {
    List<CodeObject> closed = new ArrayList<>();
    for (Iterator<Held> all = held.values().iterator(); all.hasNext(); ) {
      Held binary = all.next();
      binary.idleSweeps = mapped.contains(binary.file) ? 0 : binary.idleSweeps + 1;
      if (binary.idleSweeps > SWEEPS_OF_GRACE) {
        all.remove();
        release(binary);
        if (binary.file != null) {
          closed.add(binary.file);
        }
      }
    }
    return closed;
  }

  @SuppressWarnings("MustBeClosedChecker") // release closes the arena
  private static Held open(LiveMapping mapping, List<Integer> ancestors) {
    Held binary = new Held();
    Bytes content = null;
    try (PinnedFile file = LiveFiles.open(mapping, ancestors)) {
      if (file != null) {
        binary.content = Arena.ofShared();
        content = file.content(binary.content);
      } else {
        byte[] image = LoadedImage.of(mapping);
        content = image == null ? null : Bytes.of(mapping.path(), image);
      }
    } catch (FootfallException unreadable) {
      // The report says what is wrong with it.
    }
    Bytes bytes = content;
    if (bytes != null && ElfFile.isElf(bytes)) {
      binary.file = new MappedFile(mapping.path(), null, () -> parse(bytes, mapping.path()));
    } else if (bytes == null && mapping.buildId() != null) {
      // Its process has gone, but the recorder may have kept a copy.
      binary.file = lazily(RecordedFile.of(mapping.path(), mapping.buildId()));
    }
    return binary;
  }

  private static MappedFile lazily(RecordedFile file) {
    return new MappedFile(file.path(), file.identity(), () -> newLocator().find(file));
  }

  private static Lookup parse(Bytes content, String path) {
    try {
      return found(ElfFile.parse(content), path);
    } catch (FootfallException damaged) {
      return found(null, path);
    }
  }

  private static Lookup found(@Nullable ElfFile elf, String path) {
    return elf == null
        ? new Lookup.Missing(path + ": cannot be read", false)
        : new Lookup.Found(newLocator().open(elf, ForeignPaths.nearest(path)));
  }

  /** One for each binary, since it keeps what it finds. It asks no symbol server. */
  private static BinaryLocator newLocator() {
    return new BinaryLocator(SymbolPaths.DEFAULT, Map.of(), new Diagnostics());
  }

  private static void release(Held binary) {
    if (binary.content != null) {
      binary.content.close();
    }
  }

  @Override
  public void close() {
    held.values().forEach(LiveBinaries::release);
    held.clear();
  }
}
