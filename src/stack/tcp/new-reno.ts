const DUPLICATE_THRESHOLD = 3;

/** RFC 6928 §2. */
function initialWindow(mss: number): number {
  return Math.min(10 * mss, Math.max(2 * mss, 14_600));
}

/** What an ACK of new data says: that all is well, or during fast recovery that another segment is missing. */
export type AckKind = 'full' | 'first partial' | 'partial';

/** Congestion control: RFC 5681, with the fast recovery of RFC 6582. Sizes are in bytes. */
export class NewReno {
  cwnd = 0;
  ssthresh = Infinity;
  /** The most that a segment may hold: RFC 5681's SMSS. */
  mss = 0;
  private recovering = false;
  /** The end of what had been sent when the last loss was found. */
  private recover = 0;
  private duplicates = 0;
  private partialAcks = 0;
  private ackedInAvoidance = 0;

  /** How much may be in flight. The first two duplicate ACKs each let a new segment out (RFC 3042). */
  get allowance(): number {
    return this.recovering ? this.cwnd : this.cwnd + this.duplicates * this.mss;
  }

  /** RFC 5681 §3.1. */
  start(handshakeWasLost: boolean): void {
    this.cwnd = handshakeWasLost ? this.mss : initialWindow(this.mss);
  }

  /** RFC 5681 §4.1. */
  restartAfterIdle(): void {
    this.cwnd = Math.min(this.cwnd, initialWindow(this.mss));
  }

  /** `flight` is what was in flight before this ACK. */
  onAck(ack: number, acked: number, flight: number): AckKind {
    const { mss } = this;
    this.duplicates = 0;
    if (!this.recovering) {
      // A sender that does not use its window has learned nothing about a larger one.
      if (2 * flight >= this.cwnd) this.grow(acked);
      // An ACK that leaps, as when a gap is filled, must not let a whole window out in one burst.
      const burst = initialWindow(mss);
      if (acked > burst) this.cwnd = Math.min(this.cwnd, flight - acked + burst);
      return 'full';
    }
    // RFC 6582 §3.2, step 3.
    if (ack >= this.recover) {
      this.recovering = false;
      this.cwnd = Math.min(this.ssthresh, Math.max(flight - acked, mss) + mss);
      return 'full';
    }
    this.cwnd = Math.max(this.cwnd - acked + (acked >= mss ? mss : 0), mss);
    return this.partialAcks++ === 0 ? 'first partial' : 'partial';
  }

  /** Whether to retransmit now (RFC 5681 §3.2). `sent` is the end of all that has been sent. */
  onDuplicateAck(ack: number, sent: number): boolean {
    if (this.recovering) {
      this.cwnd += this.mss;
      return false;
    }
    // RFC 6582 §3.2, step 2: these may only echo what was sent twice after the last loss.
    if (ack <= this.recover || ++this.duplicates < DUPLICATE_THRESHOLD) return false;
    this.halve(sent - ack);
    this.cwnd = this.ssthresh + DUPLICATE_THRESHOLD * this.mss;
    this.recovering = true;
    this.recover = sent;
    this.partialAcks = 0;
    return true;
  }

  /** RFC 5681 §3.1. One loss lowers ssthresh once: not at a later timeout, nor one in fast recovery. */
  onTimeout(flight: number, sent: number, first: boolean): void {
    if (first && !this.recovering) this.halve(flight);
    this.cwnd = this.mss;
    this.disregard(sent);
  }

  /** All up to `sent` will be sent again, so duplicate ACKs for it are no sign of a new loss. */
  disregard(sent: number): void {
    if (this.recovering) this.cwnd = Math.min(this.cwnd, this.ssthresh);
    this.recovering = false;
    this.recover = sent;
    this.duplicates = 0;
  }

  private grow(acked: number): void {
    if (this.cwnd < this.ssthresh) {
      this.cwnd += Math.min(acked, this.mss);
      return;
    }
    this.ackedInAvoidance += acked;
    if (this.ackedInAvoidance < this.cwnd) return;
    this.ackedInAvoidance -= this.cwnd;
    this.cwnd += this.mss;
  }

  /** What went out beyond cwnd on duplicate ACKs is not counted (RFC 5681 §3.2). */
  private halve(flight: number): void {
    const inNetwork = Math.min(flight, this.cwnd);
    this.ssthresh = Math.max(Math.floor(inNetwork / 2), 2 * this.mss);
    this.ackedInAvoidance = 0;
  }
}
