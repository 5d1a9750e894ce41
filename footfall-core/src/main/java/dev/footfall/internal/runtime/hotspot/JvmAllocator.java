package dev.footfall.internal.runtime.hotspot;

import dev.footfall.FootfallException;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.perfdata.MmapRecord;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.runtime.Allocator;
import dev.footfall.internal.symbols.Binary;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * HotSpot's allocator, seen at the two functions through which it tells JFR of an allocation. It
 * calls them under every collector, whether JFR is on or not.
 */
public final class JvmAllocator implements Allocator {
  /**
   * The two functions as some releases name them.
   *
   * @param inNewBuffer takes the class, the object, the new buffer's size and the object's
   * @param outsideBuffer takes the class, the object and its size
   */
  private record Hooks(String inNewBuffer, String outsideBuffer) {}

  /** Of JDK 17 and later, of JDK 11, and of a JDK 8 that has JFR. */
  private static final List<Hooks> HOOKS =
      List.of(
          new Hooks(
              "_ZN11AllocTracer27send_allocation_in_new_tlabEP5KlassPP12HeapWordImplmmP10JavaThread",
              "_ZN11AllocTracer28send_allocation_outside_tlabEP5KlassPP12HeapWordImplmP10JavaThread"),
          new Hooks(
              "_ZN11AllocTracer27send_allocation_in_new_tlabEP5KlassP8HeapWordmmP6Thread",
              "_ZN11AllocTracer28send_allocation_outside_tlabEP5KlassP8HeapWordmP6Thread"),
          new Hooks(
              "_ZN11AllocTracer33send_allocation_in_new_tlab_eventE11KlassHandleP8HeapWordmmP6Thread",
              "_ZN11AllocTracer34send_allocation_outside_tlab_eventE11KlassHandleP8HeapWordmP6Thread"));

  private static final String OF_EXITED_THREADS = "_ZN13ThreadService23_exited_allocated_bytesE";
  private static final String UNKNOWN_CLASS = "[unknown class]";

  // The kernel's numbers of rdi, rdx and rcx, or of x0, x2 and x3.
  private static final int FIRST_ARGUMENT = Host.architecture().choose(5, 0);
  private static final int THIRD_ARGUMENT = Host.architecture().choose(3, 2);
  private static final int FOURTH_ARGUMENT = Host.architecture().choose(2, 3);

  private static final int MOST_REMEMBERED = 1 << 14;

  private final ProcessMemory process;
  private final VmMemory memory;
  private final LibJvm library;
  private final MmapRecord code;
  private final long inNewBuffer;
  private final long outsideBuffer;
  private final long ofExitedThreads;

  /** For the last samples, which are read when the JVM has exited. */
  private final Map<Long, String> lastNames = new HashMap<>();

  private final Map<Long, Boolean> stubs = new HashMap<>();
  private @Nullable VmStructs structs;
  private @Nullable CodeHeaps heaps;

  /** Takes the mapping of libjvm's code. The JVM need not have started. */
  public JvmAllocator(MmapRecord code) {
    this.code = code;
    library = LibJvm.of(ProcessMaps.read(code.pid()));
    Hooks hooks = hooksIn(library.binary(), code.path());
    inNewBuffer = library.anySymbol(hooks.inNewBuffer);
    outsideBuffer = library.anySymbol(hooks.outsideBuffer);
    ofExitedThreads = library.anySymbol(OF_EXITED_THREADS);
    process = ProcessMemory.open(code.pid());
    memory = new VmMemory(process);
  }

  /** Fails with the cure if a libjvm.so does not name the functions. */
  public static void check(Path file) {
    hooksIn(LibJvm.withDebugFile(ElfFile.open(file)), file.toString());
  }

  private static Hooks hooksIn(Binary binary, String path) {
    for (Hooks hooks : HOOKS) {
      if (binary.addressOf(hooks.inNewBuffer) >= 0 && binary.addressOf(hooks.outsideBuffer) >= 0) {
        return hooks;
      }
    }
    throw unsuitable(path, binary);
  }

  private static FootfallException unsuitable(String path, Binary binary) {
    return new FootfallException(
        binary.hasAllSymbols()
            ? path
                + " lacks the allocator's functions; use a HotSpot of JDK 8 with JFR, 11, 17, 21 or 25"
            : (path + " has no symbol table; install its debug symbols")
                + " (on Debian and Ubuntu, openjdk-N-dbg), or use a JDK that keeps it, such as Temurin");
  }

  @Override
  public List<Long> breakpoints() {
    return List.of(inNewBuffer, outsideBuffer);
  }

  @Override
  public Allocation read(Sample hit) {
    String type = nameOf(hit.userRegister(FIRST_ARGUMENT));
    long third = hit.userRegister(THIRD_ARGUMENT);
    return hit.ip() == inNewBuffer
        ? new Allocation(type, hit.userRegister(FOURTH_ARGUMENT), third)
        : new Allocation(type, third, 0);
  }

  /** It is read anew each time, since an unloaded class leaves its address to another. */
  private String nameOf(long klass) {
    try {
      long symbol = memory.u64(klass + structs().offset("Klass::_name"));
      String name = ClassNames.inSource(new Symbols(memory, structs()).text(symbol));
      remember(lastNames, klass, name);
      return name;
    } catch (FootfallException unreadable) {
      return lastNames.getOrDefault(klass, UNKNOWN_CLASS);
    }
  }

  @Override
  public boolean isOwnFrame(long address) {
    if (address >= code.start() && address < code.start() + code.size()) {
      return true;
    }
    Boolean known = stubs.get(address);
    if (known != null) {
      return known;
    }
    try {
      boolean isStub = isStub(address);
      remember(stubs, address, isStub);
      return isStub;
    } catch (FootfallException unreadable) {
      return false;
    }
  }

  /** Compiled code calls the JVM through a stub, such as {@code _new_array_Java}. */
  private boolean isStub(long address) {
    if (heaps == null) {
      heaps = new CodeHeaps(memory, structs());
    }
    long blob = heaps.headerOfBlobAt(address);
    if (blob == CodeHeaps.NO_BLOB) {
      return false;
    }
    String name = memory.cString(memory.u64(blob + structs().offset("CodeBlob::_name")));
    return !name.endsWith("nmethod") && !name.equals("Interpreter");
  }

  private static <V> void remember(Map<Long, V> answers, long address, V answer) {
    if (answers.size() >= MOST_REMEMBERED) {
      answers.clear();
    }
    answers.put(address, answer);
  }

  /** What {@code ThreadMXBean} gives, less what is in the buffers that threads are filling. */
  @Override
  public OptionalLong allocatedBytes() {
    if (ofExitedThreads == 0) {
      return OptionalLong.empty();
    }
    try {
      JavaThreads list = new JavaThreads(memory, structs());
      int counter = structs().offset("Thread::_allocated_bytes");
      memory.refresh();
      long exited = memory.u64(ofExitedThreads);
      long[] threads = list.addresses();
      long total = exited;
      for (long thread : threads) {
        total += memory.u64(thread + counter);
      }
      // A thread that ends is freed, and its count moves to that of the exited.
      memory.refresh();
      boolean isStable =
          Arrays.equals(list.addresses(), threads) && memory.u64(ofExitedThreads) == exited;
      return isStable ? OptionalLong.of(total) : OptionalLong.empty();
    } catch (FootfallException unreadable) {
      return OptionalLong.empty();
    }
  }

  @Override
  public String smallerBuffers() {
    return "-XX:TLABSize=16k -XX:-ResizeTLAB";
  }

  private VmStructs structs() {
    if (structs == null) {
      structs = VmStructs.ofStartedJvm(memory, library::addressOf, "process " + code.pid());
    }
    return structs;
  }

  @Override
  public void refresh() {
    memory.refresh();
  }

  @Override
  public void close() {
    process.close();
  }
}
