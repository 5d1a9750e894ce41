package dev.footfall.internal.flow.trace;

import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.TextPokes;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.symbols.KernelSymbols;
import dev.footfall.internal.symbols.PatchSites;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the kernel's instructions that are known only from a vmlinux, and may not be what ran. */
final class KernelDoubts {
  private final TextPokes pokes;
  private final Map<Binary, Optional<PatchSites>> sites = new HashMap<>();

  KernelDoubts(TextPokes pokes) {
    this.pokes = pokes;
  }

  boolean mayBePatched(Mapping mapping, long moment, long address, int length) {
    if (pokes.knows(moment, address)) {
      return false;
    }
    if (mapping.object() instanceof KernelCode kernel) {
      KernelSymbols.Vmlinux file = kernel.vmlinuxBehind(address);
      return file != null && isSite(file.binary(), address - file.bias(), length);
    }
    Binary binary = mapping.object() instanceof MappedFile file ? file.binary() : null;
    return binary != null && isSite(binary, binary.linkAddress(mapping.offsetOf(address)), length);
  }

  private boolean isSite(Binary binary, long linkAddress, int length) {
    Optional<PatchSites> known = sites.computeIfAbsent(binary, PatchSites::ofKernel);
    return known.isPresent() && known.get().includes(linkAddress, length);
  }
}
