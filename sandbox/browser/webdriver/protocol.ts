/* The parts of WebDriver BiDi's messages that are read here. */

export interface ContextInfo {
  context: string;
  url: string;
  parent?: string | null;
  userContext: string;
  children: ContextInfo[] | null;
}

export interface RemoteValue {
  value?: unknown;
  sharedId?: string;
}

type Evaluated = { type: 'success'; result: RemoteValue } | { type: 'exception'; exceptionDetails: { text: string } };

export interface Results {
  'browser.createUserContext': { userContext: string };
  'browsingContext.captureScreenshot': { data: string };
  'browsingContext.create': { context: string };
  'browsingContext.getTree': { contexts: ContextInfo[] };
  'browsingContext.locateNodes': { nodes: RemoteValue[] };
  'script.callFunction': Evaluated;
  'script.evaluate': Evaluated;
  'storage.getCookies': { cookies: Cookie[] };
}

export interface Cookie {
  name: string;
  value: { type: 'string' | 'base64'; value: string };
  domain: string;
  path: string;
  httpOnly: boolean;
  secure: boolean;
  sameSite: string;
  expiry?: number;
}

export interface RequestEvent {
  context: string | null;
  navigation: string | null;
  isBlocked: boolean;
  request: { request: string; url: string; destination: string; initiatorType: string | null };
}

interface ResponseEvent extends RequestEvent {
  response: { status: number };
}

interface NavigationEvent {
  context: string;
  navigation: string;
  url: string;
}

export interface Events {
  'browsingContext.contextCreated': ContextInfo;
  'browsingContext.contextDestroyed': ContextInfo;
  'browsingContext.downloadEnd': NavigationEvent & { filepath?: string | null };
  'browsingContext.downloadWillBegin': NavigationEvent & { suggestedFilename: string };
  'browsingContext.fragmentNavigated': NavigationEvent;
  'browsingContext.load': NavigationEvent;
  'browsingContext.navigationFailed': NavigationEvent;
  'browsingContext.navigationStarted': NavigationEvent;
  'browsingContext.userPromptClosed': { context: string };
  'browsingContext.userPromptOpened': { context: string; type: string; message: string; defaultValue?: string };
  'input.fileDialogOpened': { context: string; element?: RemoteValue };
  'log.entryAdded': { type: string; method?: string; text: string | null };
  'network.authRequired': RequestEvent;
  'network.beforeRequestSent': RequestEvent;
  'network.fetchError': RequestEvent;
  'network.responseCompleted': ResponseEvent;
  'network.responseStarted': ResponseEvent;
}
