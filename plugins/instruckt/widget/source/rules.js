/** @param {Element} element */
export const rulesOf = async (element) => (element ? [] : []);
