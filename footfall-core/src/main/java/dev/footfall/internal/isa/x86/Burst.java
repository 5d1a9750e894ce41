package dev.footfall.internal.isa.x86;

import com.carrotsearch.hppc.LongArrayList;

/** What a thread is about to do: its taken branches and its loads of pointers, oldest first. */
public final class Burst {
  private static final int BRANCH_FIELDS = 2;
  private static final int LOAD_FIELDS = 3;

  private final LongArrayList branches = new LongArrayList();
  private final LongArrayList loads = new LongArrayList();
  private BurstEnd ending = BurstEnd.FULL_LENGTH;

  Burst() {}

  public int branchCount() {
    return branches.size() / BRANCH_FIELDS;
  }

  public long from(int branch) {
    return branches.get(branch * BRANCH_FIELDS);
  }

  public long to(int branch) {
    return branches.get(branch * BRANCH_FIELDS + 1);
  }

  /** Counts the loads of 8 bytes through a register other than the stack pointer. */
  public int loadCount() {
    return loads.size() / LOAD_FIELDS;
  }

  public long loadInstruction(int load) {
    return loads.get(load * LOAD_FIELDS);
  }

  public long loadAddress(int load) {
    return loads.get(load * LOAD_FIELDS + 1);
  }

  public long loadValue(int load) {
    return loads.get(load * LOAD_FIELDS + 2);
  }

  public BurstEnd ending() {
    return ending;
  }

  void clear() {
    branches.elementsCount = 0;
    loads.elementsCount = 0;
    ending = BurstEnd.FULL_LENGTH;
  }

  void addBranch(long from, long to) {
    branches.add(from, to);
  }

  void addLoad(long instruction, long address, long value) {
    loads.add(instruction, address);
    loads.add(value);
  }

  void end(BurstEnd why) {
    ending = why;
  }
}
