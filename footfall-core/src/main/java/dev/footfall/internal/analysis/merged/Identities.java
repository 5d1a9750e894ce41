package dev.footfall.internal.analysis.merged;

import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.FileIdentity;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Tells which build a mapped file is. Thread-safe. */
public final class Identities {
  /** A fingerprint reads a whole file, which thousands of inputs may share. */
  private final Map<Binary, FileIdentity> found = Collections.synchronizedMap(new WeakHashMap<>());

  /** Where none was recorded, it is that of the file from which a report would take its names. */
  public BuildKey buildOf(MappedFile file) {
    FileIdentity identity = file.identity();
    Binary binary = identity == null ? file.binary() : null;
    if (binary != null && binary.elf().damage() == null) {
      identity = found.computeIfAbsent(binary, _ -> FileIdentity.of(binary.elf()));
    }
    return new BuildKey(identity, identity == null ? file.path() : "");
  }
}
