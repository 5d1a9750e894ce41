package dev.footfall.internal.perfdata;

import static dev.footfall.internal.perfdata.SampleLayout.ABSENT;

import dev.footfall.internal.bytes.Bytes;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a SAMPLE record. It is a flyweight that {@link #read} overwrites. A field that the
 * event does not sample is 0, empty, or -1 for the process, thread, CPU and time.
 */
public final class Sample {
  /** In {@link #branches}, an entry is its source, its target and its flags. */
  public static final int BRANCH_WORDS = 3;

  /** A bit of the flags, in a little-endian recording. */
  public static final long MISPREDICTED = 1;

  private static final int BRANCH_ENTRY_SIZE = BRANCH_WORDS * Long.BYTES;
  private static final int REGISTER_ABI_32 = 1;

  /** The fields that few recordings have, and that are skipped with one test. */
  private static final long RARE_FIELDS = ~(SampleField.RAW - 1) & ~SampleField.IDENTIFIER;

  /** The one-word fields at the end, of which nothing makes use. */
  private static final long TRAILING_WORDS =
      SampleField.DATA_PAGE_SIZE | SampleField.CODE_PAGE_SIZE;

  private final EventTable events;
  private final DeferredChains deferredChains;
  private Event event;
  private Bytes bytes = Bytes.EMPTY;
  private WordWindow window = new WordWindow();
  private long start;
  private long next;
  private long end;
  private long position;
  private int misc;

  private long id;
  private long ip;
  private int pid;
  private int tid;
  private long time;
  private long dataAddress;

  private int cpu;
  private long period;
  private final Part counters = new Part();
  private long[] callChain = new long[128];
  private long[] branchWords = {};
  private int callChainLength;
  private boolean userChainMissing;
  private final Part raw = new Part();
  private final Part branches = new Part();
  private long userRegisterAbi;
  private final Part userRegisters = new Part();
  private final long[] registers = new long[Long.SIZE];
  private final Part userStack = new Part();
  private long weight;
  private long cgroup;

  /** Where a field of variable size lies. */
  private static final class Part {
    long offset;
    long size;
  }

  Sample(EventTable events, DeferredChains deferredChains) {
    this.events = events;
    this.deferredChains = deferredChains;
    this.event = events.first();
  }

  /** Reads a SAMPLE record, and returns this. */
  @SuppressWarnings("ReferenceEquality")
  public Sample read(PerfRecord record) {
    Event owner = record.event();
    if (owner == null) {
      throw record.malformed("a sample belongs to no event of this recording");
    }
    boolean hadRareFields = event.attr().samples(RARE_FIELDS);
    // Storing a reference marks the collector's table, in a cache line that threads fight over.
    if (event != owner || bytes != record.bytes() || window != record.window()) {
      event = owner;
      bytes = record.bytes();
      window = record.window();
    }
    start = record.offset();
    next = start;
    end = start + record.size();
    position = record.position();
    misc = record.misc();
    readFixedFields(events.layoutOf(owner));
    counters.size = 0;
    if (owner.attr().samples(SampleField.READ)) {
      readCounters();
    }
    readCallChain();
    if (hadRareFields || event.attr().samples(RARE_FIELDS)) {
      readRareFields();
    }
    return this;
  }

  public Event event() {
    return event;
  }

  public CpuMode cpuMode() {
    return CpuMode.of(misc);
  }

  /** As {@link PerfRecord#position}. */
  public long position() {
    return position;
  }

  public long id() {
    return id;
  }

  public long ip() {
    return ip;
  }

  public int pid() {
    return pid;
  }

  public int tid() {
    return tid;
  }

  public long time() {
    return time;
  }

  public long dataAddress() {
    return dataAddress;
  }

  public int cpu() {
    return cpu;
  }

  /** How many events the sample stands for, also where the period is fixed and so not stored. */
  public long period() {
    return period;
  }

  /** How many counter values were read with the sample: its event's, or its whole group's. */
  public int counterCount() {
    return counters.size == 0 ? 0 : (int) (counters.size / counterSize());
  }

  public long counterValue(int index) {
    return bytes.u64(counters.offset + index * counterSize());
  }

  /** Tells apart the counters of one event, of which each CPU or thread has its own. */
  public long counterId(int index) {
    EventAttr attr = event.attr();
    if (!attr.reads(EventAttr.READ_ID)) {
      return id;
    }
    long after = attr.reads(EventAttr.READ_LOST) ? 16 : 8;
    return bytes.u64(counters.offset + (index + 1) * counterSize() - after);
  }

  public @Nullable Event counterEvent(int index) {
    return events.byId(counterId(index));
  }

  /** The number of call-chain entries, {@link CpuMode} markers and any deferred part included. */
  public int callChainLength() {
    return callChainLength;
  }

  /** Entry 0 is the innermost. */
  public long callChain(int index) {
    return callChain[index];
  }

  /** Whether the user part of the chain was deferred, and never arrived. */
  public boolean isUserChainMissing() {
    return userChainMissing;
  }

  /** A tracepoint's fields. */
  public Bytes raw() {
    return slice(raw);
  }

  public int branchCount() {
    return (int) (branches.size / BRANCH_ENTRY_SIZE);
  }

  /** Entry 0 is the newest. */
  public long branchFrom(int index) {
    return bytes.u64(branches.offset + (long) index * BRANCH_ENTRY_SIZE);
  }

  public long branchTo(int index) {
    return bytes.u64(branches.offset + (long) index * BRANCH_ENTRY_SIZE + 8);
  }

  /** All {@link #branchCount} entries at once, in an array that the next call overwrites. */
  public long[] branches() {
    int words = branchCount() * BRANCH_WORDS;
    if (words > branchWords.length) {
      branchWords = new long[words];
    }
    if (words > 0) {
      window.copy(bytes, branches.offset, branchWords, words);
    }
    return branchWords;
  }

  public BranchFlags branchFlags(int index) {
    long word = bytes.u64(branches.offset + (long) index * BRANCH_ENTRY_SIZE + 16);
    return BranchFlags.of(word, bytes.order().equals(ByteOrder.BIG_ENDIAN));
  }

  /** The kernel's number, below 16, for a call, a return and so on; 0 if it was not recorded. */
  public int branchKind(int index) {
    long word = bytes.u64(branches.offset + (long) index * BRANCH_ENTRY_SIZE + 16);
    return BranchFlags.kindOf(word, bytes.order().equals(ByteOrder.BIG_ENDIAN));
  }

  /** False for a kernel thread, and where the event does not sample them. */
  public boolean hasUserRegisters() {
    return userRegisters.size > 0;
  }

  public boolean isUser32Bit() {
    return userRegisterAbi == REGISTER_ABI_32;
  }

  /** A register by perf's number for it; 0 unless it is in {@link EventAttr#userRegisterMask}. */
  public long userRegister(int number) {
    long mask = event.attr().userRegisterMask();
    if (userRegisters.size == 0 || (mask >>> number & 1) == 0) {
      return 0;
    }
    return registers[Long.bitCount(mask & ((1L << number) - 1))];
  }

  /** The bytes from the user stack pointer up, as many as the kernel could copy. */
  public Bytes userStack() {
    return slice(userStack);
  }

  long userStackOffset() {
    return userStack.offset;
  }

  /** The cost of the sampled operation, such as a load's latency. */
  public long weight() {
    return weight;
  }

  /** The id that a {@link CgroupRecord} names, or 0. */
  public long cgroup() {
    return cgroup;
  }

  /** Where the registers begin, with the word that says of which kind they are. */
  long userRegistersOffset() {
    return userRegisters.offset - Long.BYTES;
  }

  private void readFixedFields(SampleLayout layout) {
    int at = window.cover(bytes, take(8L * layout.words()), layout.words());
    long[] words = window.words();
    id = layout.id == ABSENT ? 0 : words[at + layout.id];
    ip = layout.ip == ABSENT ? 0 : words[at + layout.ip];
    long thread = layout.thread == ABSENT ? -1 : words[at + layout.thread];
    pid = window.firstHalf(thread);
    tid = window.secondHalf(thread);
    time = layout.time == ABSENT ? PerfRecord.NO_TIME : words[at + layout.time];
    dataAddress = layout.dataAddress == ABSENT ? 0 : words[at + layout.dataAddress];
    cpu = layout.cpu == ABSENT ? -1 : window.firstHalf(words[at + layout.cpu]);
    period = layout.period == ABSENT ? layout.fixedPeriod : words[at + layout.period];
  }

  private void readCounters() {
    if (event.attr().reads(EventAttr.READ_GROUP)) {
      long count = window.wordAt(bytes, take(8));
      take(timesSize());
      take(counters, count, counterSize());
    } else {
      take(counters, 1, counterSize());
    }
  }

  /** A lone counter has its times between its value and its id; a group has them once, in front. */
  private long counterSize() {
    EventAttr attr = event.attr();
    long size =
        8L + 8L * Long.bitCount(attr.readFormat() & (EventAttr.READ_ID | EventAttr.READ_LOST));
    return attr.reads(EventAttr.READ_GROUP) ? size : size + timesSize();
  }

  private long timesSize() {
    long times = EventAttr.READ_TIME_ENABLED | EventAttr.READ_TIME_RUNNING;
    return 8L * Long.bitCount(event.attr().readFormat() & times);
  }

  private void readCallChain() {
    userChainMissing = false;
    int count = items(word(SampleField.CALLCHAIN, 0), 8);
    reserveCallChain(count);
    window.copy(bytes, take(8L * count), callChain, count);
    if (count >= 2 && callChain[count - 2] == CpuMode.MARKER_USER_DEFERRED) {
      appendDeferredChain();
    }
  }

  private void appendDeferredChain() {
    int cookieIndex = callChainLength - 1;
    Bytes userPart = deferredChains.find(tid, callChain[cookieIndex]);
    int count = (int) (userPart.size() / 8);
    callChain[cookieIndex - 1] = CpuMode.MARKER_USER;
    userChainMissing = count == 0;
    reserveCallChain(cookieIndex + count);
    userPart.copy(0, callChain, cookieIndex, count);
  }

  private void reserveCallChain(int length) {
    if (length > callChain.length) {
      callChain = Arrays.copyOf(callChain, 2 * length);
    }
    callChainLength = length;
  }

  private void readRareFields() {
    EventAttr attr = event.attr();
    take(raw, attr.samples(SampleField.RAW) ? bytes.u32(take(4)) : 0, 1);
    readBranches();
    userRegisterAbi = word(SampleField.REGS_USER, 0);
    take(userRegisters, userRegisterAbi == 0 ? 0 : Long.bitCount(attr.userRegisterMask()), 8);
    if (userRegisters.size > 0) {
      window.copy(bytes, userRegisters.offset, registers, (int) (userRegisters.size / Long.BYTES));
    }
    take(userStack, word(SampleField.STACK_USER, 0), 1);
    if (userStack.size > 0) {
      userStack.size = Math.clamp(window.wordAt(bytes, take(8)), 0, userStack.size);
    }
    weight = word(SampleField.WEIGHT | SampleField.WEIGHT_STRUCT, 0);
    if (attr.samples(SampleField.WEIGHT_STRUCT)) {
      weight &= 0xffffffffL;
    }
    readLastFields();
  }

  /** A sample that lacks room for them is damaged, so its other fields cannot be trusted either. */
  private void readLastFields() {
    EventAttr attr = event.attr();
    skipWords(attr.sampleType() & (SampleField.DATA_SRC | SampleField.TRANSACTION));
    skipWords(word(SampleField.REGS_INTR, 0) == 0 ? 0 : attr.interruptRegisterMask());
    word(SampleField.PHYS_ADDR, 0);
    cgroup = word(SampleField.CGROUP, 0);
    skipWords(attr.sampleType() & TRAILING_WORDS);
    take(items(word(SampleField.AUX, 0), 1));
  }

  private void skipWords(long oneForEachBit) {
    take(8L * Long.bitCount(oneForEachBit));
  }

  private void readBranches() {
    branches.size = 0;
    if (event.attr().samples(SampleField.BRANCH_STACK)) {
      long kinds = event.attr().branchSampleType();
      long count = window.wordAt(bytes, take(8));
      take((kinds & EventAttr.BRANCH_HW_INDEX) == 0 ? 0 : 8);
      take(branches, count, BRANCH_ENTRY_SIZE);
      take((kinds & EventAttr.BRANCH_COUNTERS) == 0 ? 0 : 8 * count);
    }
  }

  private long word(long field, long ifAbsent) {
    return event.attr().samples(field) ? window.wordAt(bytes, take(8)) : ifAbsent;
  }

  private void take(Part part, long count, long itemSize) {
    part.size = items(count, itemSize) * itemSize;
    part.offset = take(part.size);
  }

  private int items(long count, long itemSize) {
    if (count < 0 || count > end - next || count * itemSize > end - next) {
      throw bytes.malformed(start, "a sample claims more items than it has room for");
    }
    return (int) count;
  }

  private long take(long size) {
    if (size > end - next) {
      throw bytes.malformed(start, "a sample is shorter than its event's fields");
    }
    next += size;
    return next - size;
  }

  private Bytes slice(Part part) {
    return part.size == 0 ? Bytes.EMPTY : bytes.slice(part.offset, part.size);
  }
}
