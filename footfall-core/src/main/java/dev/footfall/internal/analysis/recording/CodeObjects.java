package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.FileIdentity;
import dev.footfall.internal.symbols.KernelSymbols;
import dev.footfall.internal.symbols.Lookup;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.symbols.RecordedKernel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one object for each file and each kernel, however many processes and recordings map it. */
final class CodeObjects {
  private final BinaryLocator locator;
  private final Map<String, MappedFile> files = new HashMap<>();
  private final Map<RecordedKernel, KernelSymbols> kernels = new HashMap<>();

  CodeObjects(BinaryLocator locator) {
    this.locator = locator;
  }

  MappedFile file(String path, @Nullable String buildId) {
    return file(RecordedFile.of(path, buildId));
  }

  synchronized MappedFile file(RecordedFile file) {
    return files.computeIfAbsent(file.key(), _ -> new MappedFile(file, locator));
  }

  /** The vDSO that a recording holds. */
  synchronized MappedFile vdso(ElfFile image) {
    FileIdentity identity = FileIdentity.of(image);
    return files.computeIfAbsent(
        new RecordedFile(RecordedFile.VDSO, identity, null).key(),
        _ ->
            new MappedFile(
                RecordedFile.VDSO,
                identity,
                () -> new Lookup.Found(locator.open(image, Path.of(RecordedFile.VDSO)))));
  }

  synchronized KernelSymbols kernel(RecordedKernel kernel) {
    return kernels.computeIfAbsent(kernel, _ -> new KernelSymbols(kernel, locator));
  }
}
