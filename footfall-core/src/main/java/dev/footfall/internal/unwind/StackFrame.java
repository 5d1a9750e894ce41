package dev.footfall.internal.unwind;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.dwarf.cfi.CfaProgram;
import dev.footfall.internal.dwarf.cfi.Expression;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.perfdata.Sample;
import org.jspecify.annotations.Nullable;

/** The frame that an unwinder has reached: its registers, and the sample's copy of the stack. */
public final class StackFrame implements Expression.Machine {
  static final long HIDDEN = 0;

  private static final int RED_ZONE = 128;

  final Abi abi;

  /** A register's value, or its address if it is in {@link #inMemory}. Few are ever loaded. */
  private final long[] registers = new long[CfaProgram.REGISTERS];

  /** What steppers have added to this frame, leaf first. */
  final LongArrayList callees = new LongArrayList();

  // A bit for each register.
  private long known;
  private long inMemory;
  private Bytes stack = Bytes.EMPTY;
  private long stackStart;
  private int pid;
  private long time;
  private long pc;
  private boolean interrupted;
  private long place;
  private boolean readPastCopy;
  private @Nullable Cut whyStuck;
  private @Nullable StackMemory source;
  private @Nullable String switchesStacks;
  private @Nullable Sample sample;
  private long calleePlace;
  private boolean isOffCopiedStack;

  /** Null unless the process is running. */
  @Nullable OtherStacks otherStacks;

  // The code at the frame's instruction, for a stepper that has claimed it.
  @Nullable CodeObject code;
  long codeOffset;

  /** Whether this step has moved to another stack, which may lie lower. */
  boolean hasSwitchedStack;

  /** The frame pointer on which this step relies, or {@link #UNKNOWN}. */
  long link;

  /** False above an AArch64 frame record, which does not tell how large its frame is. */
  boolean spIsExact;

  /** Whether the frame pointer was read from a chain of them, in which 0 is the end. */
  boolean followedFramePointer;

  /** Whether a leaf's caller is not known, though the frame pointer of that caller is. */
  boolean lacksCaller;

  /** The word just below the copy, if a stepper has worked it out. */
  private long belowCopy;

  StackFrame(Abi abi) {
    this.abi = abi;
  }

  void start(Sample sample, long moment, @Nullable StackMemory beyondCopy) {
    source = beyondCopy;
    this.sample = sample;
    isOffCopiedStack = false;
    place = HIDDEN;
    if (otherStacks != null) {
      otherStacks.forget();
    }
    long sampled = sample.event().attr().userRegisterMask();
    for (int register = 0; register <= abi.pc; register++) {
      int number = abi.kernelNumber(register);
      registers[register] = (sampled >>> number & 1) == 0 ? UNKNOWN : sample.userRegister(number);
    }
    known = -1L;
    inMemory = 0;
    stack = sample.userStack();
    stackStart = sp();
    pid = sample.pid();
    time = moment;
    switchesStacks = null;
    lacksCaller = false;
    belowCopy = UNKNOWN;
    pc = registers[abi.pc] == UNKNOWN ? sample.ip() : registers[abi.pc];
    interrupted = true;
    spIsExact = true;
    followedFramePointer = false;
  }

  public Abi abi() {
    return abi;
  }

  public int pid() {
    return pid;
  }

  /** The moment at which to ask the code image. */
  public long time() {
    return time;
  }

  public long pc() {
    return pc;
  }

  /** Whether {@link #pc} is the next instruction to run. Otherwise it is a return address. */
  public boolean isInterrupted() {
    return interrupted;
  }

  public long sp() {
    return registers[abi.sp];
  }

  public long fp() {
    return register(abi.fp);
  }

  /** In a caller's frame, only the registers that callees preserve mean anything. */
  @Override
  public long register(int number) {
    if (number < 0 || number > abi.pc || (known >>> number & 1) == 0) {
      return UNKNOWN;
    }
    return (inMemory >>> number & 1) == 0 ? registers[number] : load(registers[number]);
  }

  /** The word of the stack at an address, or {@link #UNKNOWN} if that was not copied. */
  @Override
  public long load(long address) {
    long word = source == null ? copied(address) : source.load(address, copied(address));
    if (word == UNKNOWN && isOffCopiedStack && otherStacks != null) {
      return otherStacks.load(address);
    } else if (word == UNKNOWN) {
      readPastCopy |= Long.compareUnsigned(address - sp(), Unwinder.MAX_STACK_SIZE) < 0;
    }
    return word;
  }

  long copied(long address) {
    long offset = address - stackStart;
    if (offset == -Long.BYTES) {
      return belowCopy;
    }
    return offset >= 0 && offset <= stack.size() - Long.BYTES ? stack.u64(offset) : UNKNOWN;
  }

  /** Whether the walk has come to a stack that lies below the sample's. */
  public boolean isBelowCopy() {
    return sp() < stackStart;
  }

  /** Supplies a word that a runtime keeps just below the stack pointer, where no copy has it. */
  public void assumeIfBelowCopy(long address, long word) {
    if (address == stackStart - Long.BYTES) {
      belowCopy = word;
    }
  }

  /** Has the frame named by another address than its instruction's, such as a bytecode's. */
  public void showAs(long address) {
    place = address;
  }

  /** Leaves the frame out of the stack. */
  public void hide() {
    place = HIDDEN;
  }

  /**
   * Shows a further frame on the leaf's side of this one, such as a function that an interpreter
   * runs in it. Add the innermost first. The code image names the address.
   */
  public void addCallee(long address) {
    callees.add(address);
  }

  /** Names a runtime that runs code on several stacks, which only its frame pointers link. */
  public void mayLeadToAnotherStack(String runtime) {
    switchesStacks = runtime;
    link = fp();
  }

  /** The code that holds the instruction, while a stepper that has claimed it is asked. */
  public @Nullable CodeObject code() {
    return code;
  }

  /** Of {@link #pc}, in {@link #code}. */
  public long codeOffset() {
    return codeOffset;
  }

  /** The {@link #place} of the frame before this one. */
  public long calleePlace() {
    return calleePlace;
  }

  /** The process as it is now, and not as it was at the sample. Null for a stored sample. */
  public @Nullable OtherStacks otherStacks() {
    return otherStacks;
  }

  /** The caller is on another stack. From here on, {@link #otherStacks} add to the copy. */
  public void switchStack() {
    hasSwitchedStack = true;
    isOffCopiedStack = true;
  }

  /** Whether the kernel's chain has the return address above a frame pointer. */
  public boolean kernelFollowed(long framePointer) {
    int index = sample == null ? KernelChain.NOWHERE : KernelChain.find(sample, this, framePointer);
    return sample != null && index != KernelChain.NOWHERE && index < sample.callChainLength();
  }

  /** False if the kernel made a chain that lacks a return address. */
  public boolean agreesWithKernel(long returnAddress) {
    return sample == null || KernelChain.mayHave(sample, abi.withoutSignature(returnAddress));
  }

  /** As {@link #stuck}, for a caller on another stack, which no larger copy would hold. */
  public Step stuckAtSwitch(Cut why) {
    readPastCopy = false;
    return stuck(why);
  }

  /** Says why this frame's caller cannot be found. */
  public Step stuck(Cut why) {
    whyStuck = why;
    return Step.STUCK;
  }

  /** Moves to the caller that the frame pointer leads to, whatever call-frame information says. */
  public Step followFramePointer() {
    link = fp();
    return FrameRule.Fixed.FRAME_POINTER.apply(this);
  }

  /** Moves to the caller, whose other registers are not known. */
  public void returnTo(long returnAddress, long sp, long fp) {
    known = 0;
    set(abi.fp, fp);
    enter(returnAddress, sp, false);
  }

  void enter(long address, long sp, boolean wasInterrupted) {
    pc = abi.withoutSignature(address);
    set(abi.pc, pc);
    set(abi.sp, sp);
    interrupted = wasInterrupted;
    spIsExact = true;
    followedFramePointer = false;
  }

  void set(int register, long value) {
    registers[register] = value;
    known |= 1L << register;
    inMemory &= ~(1L << register);
  }

  /** An epilogue that has popped a register still says that it is saved, below the stack. */
  void setSavedAt(int register, long address) {
    long below = stackStart - address;
    if (below <= 0 || below > RED_ZONE) {
      registers[register] = address;
      known |= 1L << register;
      inMemory |= 1L << register;
    }
  }

  /** Forgets what the last step found out. */
  void beginStep() {
    calleePlace = place;
    hasSwitchedStack = false;
    place = interrupted ? pc : pc - 1;
    link = switchesStacks == null ? UNKNOWN : fp();
    readPastCopy = false;
    whyStuck = null;
    callees.elementsCount = 0;
  }

  @Nullable String runtimeThatSwitchesStacks() {
    return switchesStacks;
  }

  @Nullable Cut whyStuck() {
    return whyStuck;
  }

  /** The address of the copy's first byte. */
  long copyStart() {
    return stackStart;
  }

  /** The address that names the frame, or 0 if it is hidden. */
  public long place() {
    return place;
  }

  /** Whether this step wanted a part of the stack that was not copied. */
  boolean hasReadPastCopy() {
    return readPastCopy;
  }
}
