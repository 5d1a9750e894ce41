package dev.footfall.internal.elf;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.tables.RangeIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The marks that {@code clang -fpseudo-probe-for-profiling} leaves on blocks and calls, in order of
 * address. Immutable.
 */
public final class PseudoProbes {
  public static final String SECTION = ".pseudo_probe";
  public static final String DESCRIPTORS = ".pseudo_probe_desc";

  /** What {@link Symbols#address} gives for a symbol that it does not know. */
  public static final long UNKNOWN = -1;

  /** The number of the probe at a function's entry. */
  public static final int ENTRY = 1;

  /** Places the trees of probes, whose addresses count from a symbol. */
  public interface Symbols {
    /**
     * Where a symbol lies.
     *
     * @param namesakes how many trees before this one counted from a symbol of that name
     */
    long address(long guid, int namesakes);

    /** Whether to keep the tree of a function, which starts at an address. */
    boolean wants(String function, long address);
  }

  /** A function, and the checksum of its control flow. */
  public record Function(String name, long checksum) {}

  /** A function or a part of it, or one inlined copy. Instances are compared by identity. */
  public static final class Instance {
    private final Function function;
    private final @Nullable Instance caller;
    private final int call;
    private final List<Probe> probes = new ArrayList<>(2);

    private Instance(Function function, @Nullable Instance caller, int call) {
      this.function = function;
      this.caller = caller;
      this.call = call;
    }

    public Function function() {
      return function;
    }

    /** What it is inlined in. */
    public @Nullable Instance caller() {
      return caller;
    }

    /** The number of the caller's probe at which it is inlined, or 0 if that was lost. */
    public int call() {
      return call;
    }

    public List<Probe> probes() {
      return probes;
    }

    public Instance outermost() {
      return caller == null ? this : caller.outermost();
    }
  }

  /** One mark. A block that the compiler duplicated has several with the same number. */
  public record Probe(long address, int number, int discriminator, boolean isCall, Instance in) {}

  private static final int MAX_DEPTH = 500;
  private static final int KIND = 0x0f;
  private static final int SENTINEL = 0x20;
  private static final int HAS_DISCRIMINATOR = 0x40;
  private static final int RELATIVE = 0x80;

  private final List<Instance> instances;
  private final Probe[] probes;
  private final long[] addresses;

  public PseudoProbes(Bytes section, Bytes descriptors, Symbols symbols) {
    Reader reader = new Reader(section, descriptors, symbols);
    reader.readAll();
    instances = reader.instances;
    List<Probe> found = new ArrayList<>();
    instances.forEach(instance -> found.addAll(instance.probes));
    LongArrayList unsorted = new LongArrayList(found.size());
    found.forEach(probe -> unsorted.add(probe.address));
    int[] order = RangeIndex.ascending(unsorted);
    probes = new Probe[order.length];
    addresses = new long[order.length];
    for (int i = 0; i < order.length; i++) {
      probes[i] = found.get(order[i]);
      addresses[i] = probes[i].address;
    }
  }

  public static boolean areIn(ElfFile elf) {
    return elf.section(SECTION) != null && elf.section(DESCRIPTORS) != null;
  }

  /** In the order of the section, where a caller comes before what is inlined in it. */
  public List<Instance> instances() {
    return instances;
  }

  public int size() {
    return probes.length;
  }

  public Probe get(int index) {
    return probes[index];
  }

  /** The index of the first probe at or after an address, or {@link #size}. */
  public int ceiling(long address) {
    return address == 0 ? 0 : RangeIndex.floor(addresses, 0, addresses.length, address - 1) + 1;
  }

  /** Null where the compiler marked no call, as for one that it made up itself. */
  public @Nullable Probe callAt(long address) {
    for (int i = ceiling(address); i < probes.length && addresses[i] == address; i++) {
      if (probes[i].isCall) {
        return probes[i];
      }
    }
    return null;
  }

  private static final class Reader {
    final List<Instance> instances = new ArrayList<>();

    private final Cursor in;
    private final Cursor descriptors;
    private final Symbols symbols;
    private final LongLongHashMap descriptorAt = new LongLongHashMap();
    private final LongObjectHashMap<Function> functions = new LongObjectHashMap<>();
    private final LongIntHashMap namesakes = new LongIntHashMap();

    /** Before LLVM 16, a section began with an address, and its trees followed on from that. */
    private boolean hasAddresses;

    private long address;

    /** Of the tree under way: its symbol, whether a probe was seen, and whether it is left out. */
    private long symbol;

    private boolean placed;
    private boolean skipped;

    Reader(Bytes section, Bytes descriptors, Symbols symbols) {
      this.in = section.cursor(0).readingAhead();
      this.descriptors = descriptors.cursor(0);
      this.symbols = symbols;
    }

    void readAll() {
      while (descriptors.hasRemaining()) {
        descriptorAt.putIfAbsent(descriptors.u64(), descriptors.position());
        descriptors.skip(Long.BYTES);
        descriptors.skip(descriptors.uleb128());
      }
      while (in.hasRemaining()) {
        int first = instances.size();
        placed = false;
        skipped = false;
        readInstance(null, 0, 0);
        if (skipped || !placed) {
          instances.subList(first, instances.size()).clear();
        }
      }
    }

    private void readInstance(@Nullable Instance caller, int call, int depth) {
      if (depth == MAX_DEPTH) {
        throw in.malformed("pseudo-probes are inlined over " + MAX_DEPTH + " deep");
      }
      long guid = in.u64();
      symbol = depth == 0 ? guid : symbol;
      Instance instance = skipped ? null : new Instance(function(guid), caller, call);
      if (instance != null) {
        instances.add(instance);
      }
      int probeCount = in.count(in.uleb128(), 3);
      int callees = in.count(in.uleb128(), Long.BYTES);
      for (int i = 0; i < probeCount; i++) {
        readProbe(instance);
      }
      for (int i = 0; i < callees; i++) {
        readInstance(instance, number(), depth + 1);
      }
    }

    private void readProbe(@Nullable Instance instance) {
      int number = number();
      int flags = in.u8();
      long operand = (flags & RELATIVE) != 0 ? in.sleb128() : in.u64();
      int discriminator = (flags & HAS_DISCRIMINATOR) != 0 ? (int) in.uleb128() : 0;
      if ((flags & SENTINEL) != 0) {
        symbol = operand; // of a cold part, a coroutine's clone or a function that was renamed
        return;
      }
      hasAddresses |= (flags & RELATIVE) == 0;
      if (!placed && !hasAddresses) {
        address = symbols.address(symbol, namesakes.addTo(symbol, 1) - 1);
        skipped = address == UNKNOWN;
      }
      long base = address;
      address = (flags & RELATIVE) != 0 ? address + operand : operand;
      if (!placed && instance != null) {
        skipped |=
            !symbols.wants(instance.outermost().function.name, hasAddresses ? address : base);
      }
      placed = true;
      if (!skipped && instance != null) {
        boolean isCall = (flags & KIND) != 0;
        instance.probes.add(new Probe(address, number, discriminator, isCall, instance));
      }
    }

    private int number() {
      long number = in.uleb128();
      if (number < 0 || number > Integer.MAX_VALUE) {
        throw in.malformed("a pseudo-probe has the number " + Long.toUnsignedString(number));
      }
      return (int) number;
    }

    private Function function(long guid) {
      Function function = functions.get(guid);
      if (function == null) {
        if (!descriptorAt.containsKey(guid)) {
          throw in.malformed("a function is missing from " + DESCRIPTORS);
        }
        descriptors.seek(descriptorAt.get(guid));
        long checksum = descriptors.u64();
        Bytes name = descriptors.slice(descriptors.uleb128());
        function = new Function(name.string(0, name.size()), checksum);
        functions.put(guid, function);
      }
      return function;
    }
  }
}
