package dev.footfall.internal.analysis.recording;

import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.symbols.BinaryLocator;
import dev.footfall.internal.symbols.KernelSymbols;
import dev.footfall.internal.symbols.RecordedKernel;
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

  synchronized MappedFile file(String path, @Nullable String buildId) {
    return files.computeIfAbsent(
        path + '\0' + buildId, _ -> new MappedFile(path, buildId, locator));
  }

  synchronized KernelSymbols kernel(RecordedKernel kernel) {
    return kernels.computeIfAbsent(kernel, _ -> new KernelSymbols(kernel, locator));
  }
}
