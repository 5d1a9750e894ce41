package dev.footfall.internal.capture;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.capture.files.RunningCode;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.KernelCode;
import dev.footfall.internal.linux.Clock;
import dev.footfall.internal.linux.Cpus;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.perfdata.CommRecord;
import dev.footfall.internal.perfdata.FeatureSections;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.KernelSymbolRecord;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.RecordEncoder;
import dev.footfall.internal.symbols.Kallsyms;
import dev.footfall.internal.symbols.KernelSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Describes what was there before a recording began: the machine, its kernel and processes. */
final class Surroundings {
  private static final String KERNEL_ANCHOR = "_text";

  /** The anchor is near the top of the list, and the kernel takes long to write all of it. */
  private static final int[] KALLSYMS_HEAD_SIZES = {4 << 10, 256 << 10};

  private static final int MODULE_ADDRESS_FIELD = 5;
  private static final long LARGEST_BPF_PROGRAM = 1 << 20;

  private Surroundings() {}

  static void describeMachine(FeatureSections features, List<String> commandLine) {
    List<Integer> cpus = Cpus.online();

    features
        .text(Features.ARCH, Host.architecture().machine())
        .text(Features.OS_RELEASE, System.getProperty("os.version"))
        .cpus(cpus.getLast() + 1, cpus.size())
        .commandLine(commandLine)
        .clockReference(
            new Features.ClockReference(
                Clock.MONOTONIC.id(), Clock.REALTIME.nanoseconds(), Clock.MONOTONIC.nanoseconds()));
    String host = KernelFiles.text("/proc/sys/kernel/hostname");
    if (host != null) {
      features.text(Features.HOSTNAME, host);
    }
    String processor = KernelFiles.field("/proc/cpuinfo", "model name");
    if (processor != null) {
      features.text(Features.CPU_DESCRIPTION, processor);
    }
  }

  static void describeKernel(RecordEncoder out) {
    long start = kernelStart();
    // Size 0 says that the kernel's addresses are hidden from this user.
    long size = start == 0 ? 0 : -1 - start;
    String path = KernelCode.NAME + KERNEL_ANCHOR;
    String buildId = KernelSymbols.runningBuildId();
    out.mmap(new MmapRecord(CodeImage.KERNEL, 0, start, size, start, true, path, buildId));
    if (start != 0) {
      modules().forEach(out::mmap);
    }
  }

  /** None if their addresses are hidden from this user. */
  static List<MmapRecord> modules() {
    List<MmapRecord> mappings = new ArrayList<>();
    String modules = KernelFiles.text("/proc/modules");
    if (modules == null || modules.isEmpty()) {
      return mappings;
    }
    // NAME SIZE USERS DEPENDANTS STATE 0xADDRESS
    for (String line : modules.split("\n", -1)) {
      String[] fields = line.split(" ", -1);
      long address = Long.parseUnsignedLong(fields[MODULE_ADDRESS_FIELD].substring(2), 16);
      long length = Long.parseLong(fields[1]);
      String name = "[" + fields[0] + "]";
      if (address != 0) {
        mappings.add(new MmapRecord(CodeImage.KERNEL, 0, address, length, 0, true, name, null));
      }
    }
    return mappings;
  }

  /** The kernel lists them as a module's functions, without their sizes. */
  static void describeBpfPrograms(RecordEncoder out) {
    byte[] list = KernelFiles.bytes("/proc/kallsyms");
    Kallsyms symbols = new Kallsyms(list == null ? Bytes.EMPTY : Bytes.of("kallsyms", list), "");
    symbols.forEachFunctionOf(
        "bpf",
        LARGEST_BPF_PROGRAM,
        program ->
            out.kernelSymbol(
                new KernelSymbolRecord(program.address(), program.size(), false, program.name())));
  }

  private static long kernelStart() {
    for (int size : KALLSYMS_HEAD_SIZES) {
      byte[] head = KernelFiles.head("/proc/kallsyms", size);
      long start =
          head == null
              ? 0
              : new Kallsyms(Bytes.of("kallsyms", head), KERNEL_ANCHOR).anchorAddress();
      if (start != 0) {
        return start;
      }
    }
    return 0;
  }

  /** The threads and the code of some processes and of their descendants. */
  static void describeFamilies(List<Integer> roots, RecordEncoder out, Diagnostics diagnostics) {
    for (int pid : Tasks.families(roots)) {
      describeProcess(pid, out, diagnostics);
    }
  }

  static void describeProcess(int pid, RecordEncoder out, Diagnostics diagnostics) {
    describeProcess(
        pid, out, refusal -> diagnostics.warn(refusal + "; its code will have no names"));
  }

  static void describeThreads(int pid, RecordEncoder out) {
    for (int tid : Tasks.threads(pid)) {
      String name = Tasks.name(pid, tid);
      if (name != null) {
        out.comm(new CommRecord(pid, tid, name, false));
      }
    }
  }

  static void describeProcess(int pid, RecordEncoder out, Consumer<@Nullable String> onRefusal) {
    describeThreads(pid, out);
    List<MmapRecord> code;
    try {
      code = RunningCode.of(ProcessMaps.read(pid));
    } catch (ProcessGoneException e) {
      return;
    } catch (FootfallException e) {
      onRefusal.accept(e.getMessage());
      return;
    }
    code.forEach(out::mmap);
  }
}
