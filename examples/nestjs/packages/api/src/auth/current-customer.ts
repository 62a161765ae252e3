import {
  createParamDecorator,
  UnauthorizedException,
  type ExecutionContext,
} from "@nestjs/common";
import { authenticate, type Customer } from "@shop/accounts";
import type { Request } from "express";

/** The customer whose bearer token the request carries. Without one, the answer is 401. */
export const CurrentCustomer = createParamDecorator(
  (_: unknown, context: ExecutionContext): Customer => {
    const { authorization = "" } = context
      .switchToHttp()
      .getRequest<Request>().headers;
    const customer = authenticate(authorization.replace(/^Bearer /i, ""));
    if (!customer) throw new UnauthorizedException();
    return customer;
  },
);
