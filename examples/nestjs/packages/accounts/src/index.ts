export * from "./customers";
export * from "./profile";
