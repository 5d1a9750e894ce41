package dev.footfall.internal.symbols;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.elf.Note;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.pack.PackEntry;
import dev.footfall.internal.pack.PackWriter;
import dev.footfall.internal.parallel.Lazy;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names run-time addresses of a recorded kernel, from its vmlinux if one is found and otherwise
 * from kallsyms. The running kernel's list is used only if it is the recorded kernel. Thread-safe.
 */
public final class KernelSymbols {
  /** Where {@code perf record --kcore} keeps the symbol list, beside its copy of the code. */
  public static final String KEPT_LIST = "kcore_dir/kallsyms";

  private static final String VMLINUX = "/boot/vmlinux";
  private static final Path RUNNING_LIST = Path.of("/proc/kallsyms");
  private static final String RUNNING_NOTES = "/sys/kernel/notes";
  private static final long MAX_LIST_SIZE = 128 << 20;

  /** A vmlinux, and what to add to its link addresses to get the recording's. */
  public record Vmlinux(Binary binary, long bias) {}

  private final RecordedKernel kernel;
  private final BinaryLocator locator;
  private final Lazy<@Nullable Vmlinux> vmlinux = new Lazy<@Nullable Vmlinux>(this::findVmlinux);
  private final Lazy<@Nullable Kallsyms> kallsyms =
      new Lazy<@Nullable Kallsyms>(this::findKallsyms);

  private final Lazy<@Nullable KeptKallsyms> kept =
      new Lazy<@Nullable KeptKallsyms>(this::findKept);

  private final Lazy<@Nullable ElfFile> kcore = new Lazy<@Nullable ElfFile>(this::findKcore);

  public KernelSymbols(RecordedKernel kernel, BinaryLocator locator) {
    this.kernel = kernel;
    this.locator = locator;
  }

  /** The build id of the kernel that is running here, or null. */
  public static @Nullable String runningBuildId() {
    List<Note> notes = new ArrayList<>();
    Note.readAll(ofRunningKernel(RUNNING_NOTES).withOrder(ByteOrder.nativeOrder()), 4, notes);
    return Note.buildIdAmong(notes);
  }

  public RecordedKernel recorded() {
    return kernel;
  }

  public @Nullable Vmlinux vmlinux() {
    return vmlinux.get();
  }

  /** From an address on, the code that {@code perf record --kcore} copied; empty if none. */
  public Bytes copiedCodeAt(long address) {
    ElfFile copy = kcore.get();
    return copy == null ? Bytes.EMPTY : copy.contentAt(address);
  }

  /** The function of the kernel proper at a run-time address, with its run-time bounds. */
  public @Nullable Symbol functionAt(long address) {
    Vmlinux image = vmlinux();
    if (image != null) {
      return moved(image.binary().functionAt(address - image.bias()), image.bias());
    }
    KeptKallsyms copy = kept.get();
    Symbol known = copy == null ? null : copy.functionAt(address);
    Kallsyms list = known == null ? kallsyms.get() : null;
    if (list == null) {
      return known;
    }
    Kallsyms.Entry entry = list.functionAt(address - bias(list));
    return entry == null ? null : moved(entry.symbol(), bias(list));
  }

  public List<SourceFrame> frames(long address) {
    Vmlinux image = vmlinux();
    if (image != null) {
      return image.binary().frames(address - image.bias());
    }
    Symbol function = functionAt(address);
    return function == null ? List.of() : List.of(SourceFrame.named(function.name()));
  }

  /** Modules move by themselves at each boot, so only a list from the recorded boot names them. */
  public @Nullable Symbol moduleFunctionAt(String module, long address) {
    Kallsyms list = kallsyms.get();
    Kallsyms.Entry entry = list == null || bias(list) != 0 ? null : list.functionAt(address);
    return entry != null && module.equals(entry.module()) ? entry.symbol() : null;
  }

  /** As {@link Kallsyms#moduleTexts}; none without a list from the recorded boot. */
  public List<Symbol> moduleTexts() {
    Kallsyms list = kallsyms.get();
    return list == null || bias(list) != 0 ? List.of() : list.moduleTexts();
  }

  /** Adds the files that name the kernel's code to a pack, and tells whether there are any. */
  public boolean addTo(PackWriter pack) {
    Vmlinux image = vmlinux();
    if (image != null) {
      PackedFiles.add(pack, VMLINUX, kernel.buildId(), image.binary());
    }
    Kallsyms list = kallsyms.get();
    if (list != null) {
      pack.add(PackEntry.Role.KALLSYMS, "", null, list.text());
    }
    return image != null || list != null;
  }

  /** Why an address has no name, with the cure. */
  public String whyUnnamed() {
    if (kallsyms.get() != null) {
      return "the kernel's symbol list does not cover these addresses; for modules, give a copy of /proc/kallsyms"
          + " from the recorded boot with --kallsyms";
    }
    if (kernel.kallsyms() != null) {
      return kernel.kallsyms()
          + " has no addresses; copy /proc/kallsyms as root, with kernel.kptr_restrict below 2";
    }
    return isRunning()
        ? "the kernel hides its symbols; report as root, with kernel.kptr_restrict below 2"
        : "recorded under another kernel; give a copy of its /proc/kallsyms with --kallsyms";
  }

  private static @Nullable Symbol moved(@Nullable Symbol symbol, long bias) {
    return symbol == null ? null : symbol.movedBy(bias);
  }

  private long bias(Kallsyms list) {
    boolean known = kernel.anchorAddress() != 0 && list.anchorAddress() != 0;
    return known ? kernel.anchorAddress() - list.anchorAddress() : 0;
  }

  private @Nullable Vmlinux findVmlinux() {
    // A list that the user named goes first. One that perf kept has no lines.
    if (kernel.buildId() == null || (kernel.kallsyms() != null && kcorePath() == null)) {
      return null;
    }
    String release = String.valueOf(kernel.release());
    for (String path :
        List.of("/boot/vmlinux-" + release, "/lib/modules/" + release + "/vmlinux")) {
      Vmlinux image = placed(locator.findAtHand(path, kernel.buildId()));
      if (image != null) {
        return image;
      }
    }
    // A server's vmlinux has hundreds of megabytes, so it is the last resort.
    return kept.get() == null && kallsyms.get() == null
        ? placed(locator.find(VMLINUX, kernel.buildId()))
        : null;
  }

  private @Nullable Path kcorePath() {
    Path list = kernel.kallsyms();
    return list != null && list.endsWith(KEPT_LIST) ? list.resolveSibling("kcore") : null;
  }

  private @Nullable ElfFile findKcore() {
    Path file = kcorePath();
    try {
      return file != null && Files.isRegularFile(file) ? ElfFile.open(file) : null;
    } catch (FootfallException e) {
      locator.diagnostics().warn(e.getMessage() + "; that copy of the kernel's code is not used");
      return null;
    }
  }

  private @Nullable Vmlinux placed(Lookup lookup) {
    if (kernel.anchorAddress() != 0 && lookup instanceof Lookup.Found(Binary binary)) {
      long linked = binary.addressOf(kernel.anchor());
      return linked == -1 ? null : new Vmlinux(binary, kernel.anchorAddress() - linked);
    }
    return null;
  }

  private @Nullable Kallsyms findKallsyms() {
    PackedFiles pack = locator.pack();
    if (pack != null && kernel.kallsyms() == null) {
      Bytes packed = pack.kallsyms();
      if (packed != null || kernel.buildId() == null) {
        return packed == null ? null : new Kallsyms(packed, kernel.anchor());
      }
    }
    Kallsyms otherBoot = null;
    for (Path place : kallsymsPlaces()) {
      Kallsyms list = readKallsyms(place);
      if (list == null || list.isEmpty()) {
        continue;
      }
      if (bias(list) == 0 || place.equals(kernel.kallsyms())) {
        return list;
      }
      // A recording that names no kernel is trusted only where the load address fits.
      if (otherBoot == null && (kernel.buildId() != null || kernel.release() != null)) {
        otherBoot = list;
      }
    }
    return otherBoot;
  }

  /** It stands in only for the running kernel's list, which any other comes before. */
  private @Nullable KeptKallsyms findKept() {
    if (kernel.kallsyms() != null
        || locator.pack() != null
        || kernel.anchorAddress() == 0
        || !isRunning()) {
      return null;
    }
    for (Path place : locator.searchPath().ofKallsymsByBuildId(kernel.buildId())) {
      if (Files.isReadable(place)) {
        try {
          Bytes text = Bytes.map(place);
          return text.size() <= MAX_LIST_SIZE ? KeptKallsyms.of(text, kernel) : null;
        } catch (FootfallException unreadable) {
          return null;
        }
      }
    }
    return null;
  }

  private List<Path> kallsymsPlaces() {
    List<Path> places = new ArrayList<>();
    if (kernel.kallsyms() != null) {
      places.add(kernel.kallsyms());
    }
    if (isRunning()) {
      places.add(RUNNING_LIST);
    }
    places.addAll(locator.searchPath().ofKallsyms(kernel.buildId()));
    return places;
  }

  private boolean isRunning() {
    String running = kernel.buildId() == null ? null : runningBuildId();
    if (kernel.buildId() != null && running != null) {
      return BuildIds.matches(kernel.buildId(), running);
    }
    return kernel.release() == null
        ? kernel.anchorAddress() != 0
        : kernel.release().equals(System.getProperty("os.version"));
  }

  private @Nullable Kallsyms readKallsyms(Path file) {
    try {
      Bytes text = Bytes.map(file);
      if (text.size() == 0 && file.toRealPath().equals(RUNNING_LIST)) {
        text = ofRunningKernel(RUNNING_LIST.toString());
      }
      return text.size() <= MAX_LIST_SIZE ? new Kallsyms(text, kernel.anchor()) : null;
    } catch (FootfallException | IOException e) {
      return null;
    }
  }

  /** Files under /proc and /sys cannot be mapped. Empty if it is unreadable. */
  private static Bytes ofRunningKernel(String file) {
    byte[] content = KernelFiles.bytes(file);
    return content == null ? Bytes.EMPTY : Bytes.of(file, content);
  }
}
