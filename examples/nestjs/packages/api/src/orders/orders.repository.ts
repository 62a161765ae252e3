import { Injectable } from "@nestjs/common";

export enum OrderStatus {
  Open = "open",
  Shipped = "shipped",
  Cancelled = "cancelled",
}

export interface Order {
  id: string;
  item: string;
  status: OrderStatus;
  cancelReason?: string;
  /** @hidden */
  customerId: string;
}

/** Stands in for a database. */
@Injectable()
export class OrdersRepository {
  private readonly orders: Order[] = [
    {
      id: "A-100",
      item: "Kettle",
      status: OrderStatus.Shipped,
      customerId: "c1",
    },
    { id: "A-101", item: "Teapot", status: OrderStatus.Open, customerId: "c1" },
    {
      id: "A-200",
      item: "Toaster",
      status: OrderStatus.Open,
      customerId: "c2",
    },
  ];

  ofCustomer(customerId: string): Order[] {
    return this.orders.filter((order) => order.customerId === customerId);
  }
}
