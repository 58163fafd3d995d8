// Tests run one after another here, so nothing has to follow which of them a callback belongs to.
export default { createHook: (): { enable(): void } => ({ enable() {} }) };
