package dev.footfall.internal.image;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.symbols.KernelSymbols;
import dev.footfall.internal.symbols.RecordedKernel;
import dev.footfall.internal.symbols.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernel or one of its modules. Its offsets are run-time addresses. */
public final class KernelCode implements CodeObject {
  /** What perf calls the kernel proper. */
  public static final String NAME = "[kernel.kallsyms]";

  private final KernelSymbols symbols;
  private final TextPokes pokes;
  private final @Nullable String module;
  private final @Nullable String buildId;

  /** With a null {@code module}, the kernel proper. */
  public KernelCode(
      KernelSymbols symbols, TextPokes pokes, @Nullable String module, @Nullable String buildId) {
    this.symbols = symbols;
    this.pokes = pokes;
    this.module = module;
    this.buildId = buildId;
  }

  public RecordedKernel recorded() {
    return symbols.recorded();
  }

  public KernelSymbols symbols() {
    return symbols;
  }

  /** As the kernel spells it: {@code snd_pcm} for {@code /lib/modules/.../snd-pcm.ko.xz}. */
  public static String moduleName(String path) {
    if (path.startsWith("[")) {
      return path.substring(1, Math.max(1, path.length() - 1));
    }
    String file = Text.baseName(path);
    int extension = file.lastIndexOf(".ko");
    return (extension < 0 ? file : file.substring(0, extension)).replace('-', '_');
  }

  @Override
  public String path() {
    return module == null ? NAME : "[" + module + "]";
  }

  @Override
  public CodeKind kind() {
    return CodeKind.KERNEL;
  }

  @Override
  public @Nullable String buildId() {
    return buildId;
  }

  /** The code as it was when the recording ended, as far as that is known. */
  @Override
  public int read(long address, byte[] target, int at, int length) {
    Bytes code = symbols.copiedCodeAt(address);
    KernelSymbols.Vmlinux vmlinux = vmlinuxBehind(address);
    if (vmlinux != null) {
      code = vmlinux.binary().elf().contentAt(address - vmlinux.bias());
    }
    int count = code.copyUpTo(0, target, at, length);
    return pokes.apply(Long.MAX_VALUE, address, target, at, count, length);
  }

  /**
   * The file that {@link #read} takes an address from for want of a copy of the running code. It
   * lacks what the kernel patched before the recording.
   */
  public KernelSymbols.@Nullable Vmlinux vmlinuxBehind(long address) {
    return module == null && symbols.copiedCodeAt(address).size() == 0 ? symbols.vmlinux() : null;
  }

  @Override
  public @Nullable Extent functionAt(long address) {
    Symbol function =
        module == null ? symbols.functionAt(address) : symbols.moduleFunctionAt(module, address);
    return function == null
        ? null
        : new Extent(function.name(), function.address(), function.size());
  }

  @Override
  public List<SourceFrame> frames(long address) {
    return module == null ? symbols.frames(address) : CodeObject.super.frames(address);
  }

  @Override
  public String whyUnnamed() {
    return symbols.whyUnnamed();
  }
}
