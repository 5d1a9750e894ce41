package dev.footfall.internal.pt;

/** What a group of packets says happened. */
public enum EventType {
  /** A {@link Batch} of the common events. */
  BATCH("batch"),
  /** A PSB+. It has an address if tracing is on. */
  SYNC("sync"),
  /** The first address after an overflow that tracing stayed on through. */
  RESUMED("resumed"),
  ENABLED("enabled"),
  /** Tracing went off: before the instruction at the event's address, or else at a branch. */
  DISABLED("disabled"),
  /** Control moved without a branch instruction: an interrupt, an exception or an abort. */
  INTERRUPT("interrupt"),
  MODE("mode"),
  TRANSACTION_BEGIN("transaction begin"),
  TRANSACTION_COMMIT("transaction commit"),
  TRANSACTION_ABORT("transaction abort"),
  PAGING("paging"),
  VMCS("vmcs"),
  FREQUENCY("core-to-bus ratio"),
  STOP("stopped"),
  MAINTENANCE("maintenance"),
  EXECUTION_STOP("execution stopped"),
  MWAIT("mwait"),
  POWER_ENTRY("sleep"),
  POWER_EXIT("wake"),
  PTWRITE("ptwrite"),
  /** A CFE for something that came before the next instruction, such as an interrupt. */
  CAUSE("event"),
  /** A CFE for an instruction that transfers control, such as IRET. */
  TRANSFER("event"),
  TRIGGER("trigger"),
  /** The processor dropped packets. */
  OVERFLOW("overflow"),
  /** Packets that make no sense. Decoding goes on at the next PSB. */
  ERROR("error"),
  END("end");

  private final String label;

  EventType(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
