package dev.footfall;

/** Whose cost a sample is. A comparison judges each kind by its own noise. More may be added. */
public enum CostKind {
  /** The program's own code and its libraries. */
  PROGRAM("program"),
  /** A runtime's compilers, with the kernel's work for them. */
  COMPILER("JIT compilers"),
  /** A runtime's garbage collector, with the kernel's work for it. */
  COLLECTOR("collector"),
  /** The kernel's work for the program. */
  KERNEL("kernel"),
  /** Time off the CPU, in the event {@code wall}. */
  WAITING("waiting"),
  /** Time in which a thread could have run and had no CPU, in the event {@code wall}. */
  RUNNABLE("waiting for a CPU");

  private final String label;

  CostKind(String label) {
    this.label = label;
  }

  /** What reports call it. */
  public String label() {
    return label;
  }
}
